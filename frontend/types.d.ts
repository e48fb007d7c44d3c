// The shapes that the modules' JSDoc refers to. Browsers never load this file.

/** Written into the page by participation/pages.py. */
interface Config {
  api: string;
  cookie: string;
  /** Whether the next person at this browser cannot get at a code in the cookie. */
  is_personal: boolean;
  /** The personal code of a visit that starts on this page. */
  new_code: string;
  consent_digest: string;
  outside_id: string;
  preview_ticket: string;
  /** Stands in for `preview_ticket` if this arrival is, or is said to be, a test run. */
  test_ticket: string;
  /** Why nobody can start from this link. */
  refusal: string | null;
  refusal_exit: Exit | null;
  /** The smallest kind of device that may take part. */
  devices: "computers" | "tablets" | "phones";
  /** For someone whose device or window does not suit. */
  device_exit: Exit;
  /** The visit that this browser last took part in: `Earlier` in participation/returning.py. */
  earlier: { code: string; token: string; offer: "" | "ask" | "reopen"; stage: string } | null;
  largest: { width: number; height: number };
  min_scale: number;
  blank_ms: number;
}

/** From participation/api/replies.py. Beyond `status`, a step gets only its own fields. */
interface State {
  token: string;
  /** Names the visit. Once that is over, it reopens the closing page. */
  receipt: string;
  step: "screening" | "calibration" | "instructions" | "trials" | "questions" | "end";
  status: string;
  is_preview?: true;
  plates: number;
  trials: number;
  practice: number;
  unrated: number[];
  display_scale: number | null;
  questions: string[];
}

interface Visit {
  /** The personal code, which every request carries, or the receipt of a visit that is over. */
  code: string;
  state: State;
  /** What was still in the outbox when `state` was asked for, and may be missing from it. */
  queued: string[];
}

/** Runs one step's screens, and returns the body of the request that completes it. */
type Step = (visit: Visit) => Promise<object>;

/** The server's last word on a request. A refusal has a `reason`. */
interface Reply {
  ok: boolean;
  body: State & Exit & { reason?: string; exit?: Exit };
}

/** A request in the outbox. */
interface Letter {
  url: string;
  code: string;
  body: object;
  /** Its place among its visit's letters. */
  number: number;
  /** When this page took it on, by `performance.now()`. */
  since?: number;
}

/** From participation/exits.py. */
interface Exit {
  url: string;
  completion_code: string;
  /** Names a paragraph of the `exit` template. */
  advice: string;
  /** Whether the page goes to `url` by itself. */
  send_on: boolean;
}

/** What one tab remembers of one study across reloads. */
interface Tab {
  /** The personal code of its visit, or the receipt once that is over. */
  code?: string;
  token?: string;
  /** The code that the consent page has shown, and the outside ID that it was shown to. */
  offered?: { code: string; to: string } | null;
  /** The visit and step that `answers` and `typed` belong to. */
  at?: string;
  /** To the plates so far. */
  answers?: unknown[] | null;
  /** The values of the present screen's fields. */
  typed?: string[] | null;
  /** The code of a visit whose withdrawal is on its way. */
  leaving?: string;
  /** The exit that has been taken already. */
  sentTo?: string;
}

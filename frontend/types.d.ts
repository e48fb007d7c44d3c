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
  /** Why nobody can start from this link. */
  refusal: string | null;
  /** The visit that this browser last took part in. `code` is empty if the cookie lacks it. */
  earlier: { code: string; token: string; is_offered: boolean } | null;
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
interface Reply<Body> {
  ok: boolean;
  body: Body & { reason?: string };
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

interface Exit {
  url: string;
  completion_code: string;
  /** Stands in for the personal code, and reopens only the closing page. */
  receipt?: string;
}

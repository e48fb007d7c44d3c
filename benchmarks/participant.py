"""The participant's page: the delay from an answer to the next image, and its size.

It needs Chromium and npm. The peer for size is jsPsych with its image slider and preloader.
"""

import gzip
import io
import os
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import httpx
import numpy as np
from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import CHECKOUT, print_table
from tests.live.researcher import RemoteStudy, researcher_api
from tests.live.server import Server

LATENCY_MS = 300
FRAME_MS = 1000 / 60
IMAGES = 25
# The window, then the blank interval and the time spent on each image in ms. People take a second
# or more. The images fit the desktop as they are, and must shrink for the laptop.
WINDOWS = {"desktop": (1920, 970), "laptop": (1366, 650)}
CASES = [("desktop", 0, 1000), ("laptop", 0, 1000), ("laptop", 0, 250), ("laptop", 200, 250)]
JSPSYCH = {
    "jspsych@8.2.1": ["dist/index.browser.min.js", "css/jspsych.css"],
    "@jspsych/plugin-image-slider-response@2.1.0": ["dist/index.browser.min.js"],
    "@jspsych/plugin-preload@2.1.0": ["dist/index.browser.min.js"],
}
# From each press of Enter, as the browser received it: when the frame that draws the next image
# began, and when Chromium presented that frame.
WATCH = """() => {
    window.delays = [];
    let answered;
    addEventListener("keydown", (event) => { answered = event.timeStamp; }, true);
    new MutationObserver(() => {
        const image = document.querySelector(".stage img:not([elementtiming])");
        if (!image) return;
        const delay = { answered };
        image.setAttribute("elementtiming", delays.push(delay) - 1);
        requestAnimationFrame(() => { delay.drawn = performance.now() - delay.answered; });
    }).observe(document.querySelector(".stage"), { childList: true });
    new PerformanceObserver((list) => {
        for (const { identifier, renderTime } of list.getEntries())
            delays[identifier].presented = renderTime - delays[identifier].answered;
    }).observe({ type: "element" });
}"""


def textured_png(seed: int) -> bytes:
    """As wide as the default size limit, and about as hard to compress as a photograph."""
    noise = np.random.default_rng(seed).integers(0, 256, (96, 128, 3), np.uint8)
    png = io.BytesIO()
    Image.fromarray(noise).resize((1024, 768)).save(png, "PNG", compress_level=1)
    return png.getvalue()


def open_study(api: httpx.Client, blank_ms: int) -> str:
    images = [(f"{seed}.png", textured_png(seed)) for seed in range(IMAGES)]
    study = RemoteStudy(api, images, screening="off", blank_ms=blank_ms)
    study.settled()  # or the worker would be measuring the images while the browser is timed
    return str(study.link)


def delays(browser: Browser, link: str, window: str, looking_ms: int) -> list[dict[str, float]]:
    width, height = WINDOWS[window]
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        page = context.new_page()
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.emulateNetworkConditions", unlimited | {"latency": LATENCY_MS})
        page.goto(link)
        page.check("[name=adult]")
        page.check("[value=own]")
        page.get_by_role("button", name="I agree").click()
        for strip in ("dark", "light"):
            page.select_option(f"[name={strip}_bands]", "9")
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("button", name="Start").click()
        page.wait_for_selector("[data-slider=untouched]")
        page.evaluate(WATCH)
        for _ in range(IMAGES):
            page.wait_for_selector("[data-slider=untouched]")
            page.keyboard.press("Space")
            page.wait_for_timeout(looking_ms)
            page.keyboard.press("Enter")
        return list(page.evaluate("delays"))


def spread(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return f"{statistics.median(ordered):.0f} / {ordered[-1]:.0f}"


def time_next_image() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        with researcher_api(server) as api:
            links = {blank: open_study(api, blank) for blank in {blank for _, blank, _ in CASES}}
        with sync_playwright() as playwright:
            program = os.environ.get("CHROMIUM") or shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=program)
            for window, blank, looking in CASES:
                found = delays(browser, links[blank], window, looking)
                drawn = [delay["drawn"] - blank for delay in found]
                presented = [delay["presented"] - blank for delay in found]
                in_time = f"{sum(ms <= 2 * FRAME_MS for ms in presented)} of {len(found)}"
                rows.append([window, blank, looking, spread(drawn), spread(presented), in_time])
    print_table(
        f"From an answer, or the end of its blank, to the next image, at {LATENCY_MS} ms latency",
        [
            "window",
            "blank (ms)",
            "time on each image (ms)",
            "frame begun (ms, median / worst)",
            "frame presented (ms, median / worst)",
            "presented within two frames",
        ],
        rows,
    )


def gzipped_kb(files: Iterable[Path]) -> str:
    return f"{sum(len(gzip.compress(file.read_bytes())) for file in files) / 1000:.1f}"


def compare_sizes() -> None:
    folder = CHECKOUT / ".venv-peers" / "jspsych"
    if not (folder / "node_modules").exists():
        install = ["install", "--silent", "--ignore-scripts", "--prefix", str(folder), *JSPSYCH]
        subprocess.run([shutil.which("npm") or "npm", *install], check=True)
    peer = [
        folder / "node_modules" / package.rpartition("@")[0] / name
        for package, names in JSPSYCH.items()
        for name in names
    ]
    ours = [file for file in (CHECKOUT / "frontend").rglob("*") if file.suffix in (".js", ".css")]
    rows = [
        [name, *(gzipped_kb(f for f in files if f.suffix == kind) for kind in (".js", ".css"))]
        for name, files in [
            ("Intricacy, every step, not minified", ours),
            ("jsPsych with its slider and preloader, minified (its style embeds a font)", peer),
        ]
    ]
    print_table("Each file gzipped", ["client", "script (kB)", "style (kB)"], rows)


if __name__ == "__main__":
    compare_sizes()
    time_next_image()

"""Takes page.png, the README's picture: `python -m docs.page`. It needs Chromium on PATH."""

from pathlib import Path

from benchmarks.serving import serving
from tests.browser import chromium, find, set_screen

WIDTH = 960
SCALE = 1.5


def main() -> None:
    """The Detect tab with its first example and the graph open."""
    with serving() as (_, port), chromium() as browser:
        set_screen(browser, WIDTH, 1200, scale=SCALE)
        browser.get(f"http://127.0.0.1:{port}/")
        find(browser, "#detect .examples button").click()
        find(browser, "#graph summary").click()
        card = find(browser, "#detect .card").rect
        set_screen(browser, WIDTH, round(card["y"] + card["height"]) + 30, scale=SCALE)
        browser.save_screenshot(Path(__file__).with_suffix(".png"))


if __name__ == "__main__":
    main()

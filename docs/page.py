"""Takes page.png, the README's picture: `python -m docs.page`. It needs Chromium on PATH."""

import io
from pathlib import Path

from PIL import Image

from benchmarks.serving import serving
from tests.browser import chromium, click, reads, set_screen

WIDTH, HEIGHT, SCALE = 940, 1060, 1.2


def main() -> None:
    """The Detect tab with its first example, beside the File tab with its sample scored."""
    picture = Image.new("RGB", (round(2 * WIDTH * SCALE), round(HEIGHT * SCALE)))
    with serving() as (_, port), chromium() as browser:

        def paste(left: int) -> None:
            browser.execute_script("document.activeElement.blur(); scrollTo(0, 0)")
            picture.paste(Image.open(io.BytesIO(browser.get_screenshot_as_png())), (left, 0))

        set_screen(browser, WIDTH, HEIGHT, scale=SCALE)
        browser.get(f"http://127.0.0.1:{port}/")
        click(browser, "#detect .examples button")
        click(browser, "#graph summary")
        paste(0)

        set_screen(browser, WIDTH, HEIGHT, "dark", SCALE)
        for control in "#tab-file", "#file-example", "#score":
            click(browser, control)
        reads(browser, ".rows", "theme:")
        paste(picture.width // 2)
    picture.save(Path(__file__).with_suffix(".png"), optimize=True)


if __name__ == "__main__":
    main()

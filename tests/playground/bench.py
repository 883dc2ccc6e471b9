"""The site's size, and the time from an edit of the opening fight to its new odds. Run it with `make bench-playground`."""
import functools
import gzip
import http.server
import statistics
import threading

from browser import Browser
from test_playground import SITE, Handler

# The win rates are written once the report is showing, so the next frame is the first to have both.
EDIT = """(async (power) => {
  do await new Promise((wake) => setTimeout(wake, 200)); while (!document.querySelector("#headline span"));
  const [start, old] = [performance.now(), headline.firstChild];
  slider.value = power;
  slider.dispatchEvent(new Event("input"));
  while (headline.firstChild === old) await new Promise(requestAnimationFrame);
  return performance.now() - start;
})(arguments[0])"""


def main():
    print(f"{sum(len(gzip.compress(path.read_bytes())) for path in SITE.iterdir()) / 1000:.0f} KB gzipped")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = Browser()
        try:
            browser.call("/url", {"url": f"http://127.0.0.1:{server.server_port}/"})
            times = [browser.evaluate(EDIT, power) for power in range(10, 40)]
        finally:
            browser.close()
            server.shutdown()
    print(f"From an edit to new odds: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms of {len(times)}")


if __name__ == "__main__":
    main()

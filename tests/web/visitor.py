"""A learner at a live page, with a mouse or a finger."""

import json
from itertools import pairwise

import numpy as np
import pytest

from playground.export.web import runtime

needs_runtime = pytest.mark.skipif(not runtime.is_installed(), reason="`playground web-runtime` has not been run")
PATIENCE = 60_000
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
    .filter(each => each.checkVisibility() && [...each.childNodes].some(node => node.data?.trim()))
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""


class Visitor:
    def __init__(self, browser, path, width=1280, height=720, framed=False, fragment=""):
        self.touch, self.faults = width < 700, []
        self.tab = tab = browser.new_page(viewport={"width": width, "height": height}, has_touch=self.touch)
        tab.set_default_timeout(PATIENCE)
        tab.on("pageerror", lambda error: self.faults.append(error))
        tab.on("console", lambda message: self.faults.extend([message.text] * (message.type == "error")))
        tab.on("request", lambda request: self.faults.extend([request.url] * request.url.startswith("http")))
        if framed:
            look = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
            frame = f'<iframe sandbox="allow-scripts" style="{look}" src="{path.name}"></iframe>'
            (path := path.with_name("host.html")).write_text(frame)
        tab.goto(path.as_uri() + fragment)
        self.page = tab.frames[-1]
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        self.tab.close()
        assert kind or self.faults == []

    def settle(self, events=0):
        """Until the engine has dealt with at least so many. A touch reaches a sandboxed frame a moment late."""
        self.page.wait_for_function(
            "least => document.body.dataset.settled >= least || 'failed' in document.body.dataset",
            arg=events,
            polling=10,
        )
        assert self.text("#failure") == ""

    @property
    def events(self):
        return int(self.page.evaluate("document.body.dataset.settled || 0"))

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def press(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        before = self.events
        (button.tap if self.touch else button.click)()
        self.settle(before + 1)

    def type(self, label, text, then="Enter"):
        self.page.get_by_label(label, exact=True).first.fill(text)
        self.tab.keyboard.press(then)
        self.settle()

    def python(self, source, **given):
        """The value of its last line, in the page's own Python, where `page` is the page."""
        start = f"import json; from js import page; globals().update(json.loads({json.dumps(given)!r}))\n"
        *lines, last = source.strip().splitlines()
        source = start + "\n".join([*lines, f"json.dumps({last}, default=lambda each: each.tolist())"])
        return json.loads(self.tab.workers[-1].evaluate("source => python.runPython(source)", source))

    @property
    def points(self):
        return np.reshape(self.python("page.state.data.points"), (-1, 2))

    def pixels(self, places):
        places = np.asarray(places, float).tolist()
        plot = self.page.locator("#plot")
        plot.evaluate("each => each.scrollIntoView({block: 'center'})")
        box = plot.bounding_box()
        found = self.python("page.session.figure.panes[0].plot.to_pixels(__import__('numpy').array(at))", at=places)
        return (np.add(found, [box["x"], box["y"]])).tolist()

    def swipe(self, pixels):
        # The browser aims a touch by the last picture that it has drawn.
        self.page.evaluate("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))")
        screen = self.tab.context.new_cdp_session(self.tab)
        for kind, touches in (("Start", pixels[:1]), *(("Move", [at]) for at in pixels[1:]), ("End", [])):
            touching = [{"x": x, "y": y} for x, y in touches]
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touching})

    def drag(self, *places, moves=4):
        """Through places on the plot. With one, it is a click or a tap."""
        stops = self.pixels(places)
        path = [at for ends in pairwise(stops) for at in np.linspace(*ends, moves + 1)[1:].tolist()]
        before = self.events
        if self.touch:
            self.swipe([stops[0], *path])
        else:
            self.tab.mouse.move(*stops[0])
            self.tab.mouse.down()
            for at in path:
                self.tab.mouse.move(*at)
            self.tab.mouse.up()
        self.settle(before + 2)

    def fits_its_space(self):
        is_narrow_enough = self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return is_narrow_enough and self.page.evaluate(SMALLEST_TEXT) >= 11

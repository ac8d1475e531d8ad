"""What a learner does on the page, and what axe-core makes of it."""

import os

import pytest
from playwright.async_api import expect

from tests.support.bus import ROOT

PATIENCE_MS = 60_000
AXE = ROOT / ".tools" / "axe-core" / "axe.min.js"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def ask(page, text):
    """In a new thread."""
    await page.goto("/#/new")
    await page.locator(".welcome").get_by_label("Your request").fill(text)
    await page.keyboard.press("Enter")
    await expect(page.locator("main .asked")).to_have_text(text)


async def ask_to_the_end(page, text):
    await ask(page, text)
    await expect(page.locator("main .exchange")).to_have_attribute("data-status", "done")


async def faults_of(page):
    """axe-core's serious and critical findings, in light and dark, and any sideways scrolling at phone width."""
    if not AXE.is_file():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is not installed: run scripts/test-tools.sh")
    await expect(page.locator(".pending, [aria-busy=true]")).to_have_count(0)
    if not await page.evaluate("Boolean(window.axe)"):
        await page.evaluate(AXE.read_text())
    faults, desktop = [], page.viewport_size
    for scheme, size in (("light", desktop), ("dark", {"width": 360, "height": 740})):
        await page.emulate_media(color_scheme=scheme)
        await page.set_viewport_size(size)
        found = await page.evaluate("axe.run({preload: false, resultTypes: ['violations']}).then((r) => r.violations)")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        faults += [
            (scheme, each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]
        ]
    faults += await page.evaluate(
        "[...document.querySelectorAll('html, main, .scroller, .panel-body')]"
        ".filter((each) => each.scrollWidth > each.clientWidth).map((each) => `${each.localName} scrolls sideways`)"
    )
    await page.set_viewport_size(desktop)
    return faults


_MISFITS = """() => {
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const shown = (each) => each.checkVisibility({ visibilityProperty: true }) && !each.closest(".unseen, .skip");
  const found = [...document.querySelectorAll("html, main, .scroller, .panel-body, .sidebar, .sheet")]
    .filter((each) => shown(each) && each.scrollWidth > each.clientWidth + 1)
    .map((each) => `${each.localName}.${each.className} scrolls sideways`);
  for (const each of [...scope.querySelectorAll("p, h1, h2, dt, .muted")].filter(shown)) {
    const [{ width, height }, letter] = [each.getBoundingClientRect(), parseFloat(getComputedStyle(each).fontSize)];
    if (width < 4 * letter && height > 4 * letter) found.push(`"${each.textContent.slice(0, 30)}" is squeezed`);
  }
  for (const each of [...scope.querySelectorAll("a[href], button, input, select, textarea, summary")].filter(shown)) {
    const target = each.closest("label") ?? each;
    const name = `${each.localName}.${each.className} ${each.ariaLabel ?? target.textContent.slice(0, 30)}`;
    target.scrollIntoView({ block: "center", behavior: "instant" });
    const box = target.getClientRects()[0];
    const inSentence = getComputedStyle(target).display === "inline" || target.closest(".prose");
    if (!inSentence && Math.min(box.width, box.height) < 43.5) found.push(`${name} is small`);
    if (box.left < -1 || box.right > screen.width + 1) found.push(`${name} is cut off`);
    else if (!inSentence && each.matches("button") && each.scrollWidth > each.clientWidth + 1)
      found.push(`${name} spills`);
    const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    if (!target.contains(top) && !top?.contains(target)) found.push(`${name} is covered by ${top?.className}`);
  }
  return [...new Set(found)];
}"""


async def misfits_of(phone):
    """What is cut off, squeezed, covered or too small to tap, at the usual size of text and at twice that."""
    found = []
    for size in (200, 100):
        await phone.evaluate(f"document.documentElement.style.fontSize = '{size}%'")
        found += [f"{size}%: {each}" for each in await phone.evaluate(_MISFITS)]
    return found

"""Real mouse gestures on the Build page's canvas."""

from playwright.sync_api import expect


def item(tab, label):
    """A node, such as "Node X1", or an edge, such as "Edge X1 → X2"."""
    return tab.part("editor").get_by_role("button", name=label, exact=True)


def _centre(tab, name, part):
    expect(item(tab, f"Node {name}")).to_be_visible()
    # Found and measured in one step, since every answer from Python redraws the shapes.
    return (
        tab.part("editor")
        .locator(".surface")
        .evaluate(
            """(surface, [label, part]) => {
                const node = [...surface.children].find((shape) => shape.ariaLabel === label);
                const box = node.querySelector(part).getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }""",
            [f"Node {name}", part],
        )
    )


def node_point(tab, name):
    return _centre(tab, name, "ellipse")


def handle_point(tab, name):
    return _centre(tab, name, ".handle circle")


def canvas_point(tab, across, down):
    box = tab.part("editor").locator(".surface").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(tab, start, end):
    mouse = tab.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=3)
    mouse.up()


def connect(tab, source, target):
    drag(tab, handle_point(tab, source), node_point(tab, target))


def acknowledged(tab):
    """Wait until Python has answered every edit."""
    expect(tab.part("editor").locator(".root")).to_have_attribute("aria-busy", "false")
    return tab.settle()


def draw_fork(tab):
    """Clear the canvas and draw X1 → X2 and X1 → X3, with weights 1, without waiting between gestures."""
    tab.part("editor").get_by_role("button", name="Clear").click()
    for across in (0.3, 0.7):
        tab.page.mouse.dblclick(*canvas_point(tab, across, 0.8))
    connect(tab, "X1", "X2")
    connect(tab, "X1", "X3")
    return acknowledged(tab)

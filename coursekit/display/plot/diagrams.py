"""Boxes and arrows, for an idea that is a structure and not data."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes

from .style import COLOURS


def diagram(
    ax: Axes,
    boxes: Mapping[str, tuple[float, float]],
    arrows: Sequence[tuple[str, ...]] = (),
    *,
    stressed: Sequence[str] = (),
    notes: Mapping[str, tuple[float, float]] | None = None,
) -> None:
    """Draw boxes of text, and arrows between them.

    Args:
        ax: where to draw.
        boxes: each box's text, and the (x, y) of its centre, in any units. Two boxes with the same
            text differ by a trailing space.
        arrows: (from, to), or (from, to, label). An arrow that has one coming back is curved.
        stressed: the boxes to shade and give a heavy edge.
        notes: text with no box, and its place.
    """
    drawn = {}
    for text, place in boxes.items():
        face, width = ("#DCE3EA", 2.4) if text in stressed else ("white", 1.2)
        frame = {"boxstyle": "round,pad=0.45", "fc": face, "ec": COLOURS["chosen"], "lw": width}
        drawn[text] = ax.text(*place, text.strip(), ha="center", va="center", bbox=frame, zorder=2)
    for text, place in (notes or {}).items():
        ax.text(*place, text.strip(), ha="center", va="center", style="italic")
    pairs = {arrow[:2] for arrow in arrows}
    for start, end, *label in arrows:
        (x0, y0), (x1, y1) = boxes[start], boxes[end]
        bend = 0.25 if (end, start) in pairs else 0
        style = {"arrowstyle": "-|>", "lw": 1.5, "mutation_scale": 16, "color": COLOURS["chosen"]}
        ends = {"patchA": drawn[start].get_bbox_patch(), "patchB": drawn[end].get_bbox_patch()}
        style |= ends | {"connectionstyle": f"arc3,rad={bend}"}
        ax.annotate("", (x1, y1), (x0, y0), arrowprops=style)
        for text in label:
            # A curve bows out to its right, and the label goes on that side.
            side = -1 if bend and (x1, y1) > (x0, y0) else 1
            upright = x0 == x1
            shift = (-side * (8 + 30 * bend), 0) if upright else (0, side * (12 + 90 * bend))
            align = "center" if not upright else "right" if side > 0 else "left"
            middle = ((x0 + x1) / 2, (y0 + y1) / 2)
            ax.annotate(
                text, middle, shift, textcoords="offset points", ha=align, va="center", size=11
            )
    xs, ys = zip(*boxes.values(), *(notes or {}).values())
    ax.set(xlim=(min(xs) - 0.6, max(xs) + 0.6), ylim=(min(ys) - 0.5, max(ys) + 0.5))
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)

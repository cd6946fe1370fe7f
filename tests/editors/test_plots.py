from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from venus.plots import bar_plot, line_plot, row_plot, scatter_plot

numbers = st.integers(-(10**6), 10**6) | st.floats(-1e6, 1e6).map(lambda value: round(value, 4))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(numbers, numbers), max_size=12))
def test_every_point_is_drawn_inside_the_frame(points):
    for svg in (scatter_plot(points, title=""), line_plot({"a": points, "b": []}, title="")):
        dots = list(ElementTree.fromstring(svg).iter("circle"))

        assert len(dots) == len(points)
        assert all(0 < float(d.get("cx")) < 480 and 0 < float(d.get("cy")) < 260 for d in dots)


def test_bars_are_in_proportion_and_labels_stay_text():
    svg = bar_plot([("<b>", 1), ("gap", None), ("&", 4)], title='"><i>', y_label="<u>")

    plot = ElementTree.fromstring(svg)
    low, high = (float(bar.get("height")) for bar in plot.iter("rect"))
    assert high == 4 * low
    assert plot.get("aria-label") == '"><i>'
    assert {"<b>", "&", "<u>"} <= {text.text for text in plot.iter("text")}


def test_rows_are_in_proportion_and_all_are_labeled():
    plot = ElementTree.fromstring(
        row_plot([("a <long> name " * 3, 0), ("b", 1), ("c", 4)], title="")
    )

    assert [float(bar.get("width")) for bar in plot.iter("rect")] == [0, 120, 480]
    assert {"a <long> name " * 3, "b", "c"} <= {text.text for text in plot.iter("text")}

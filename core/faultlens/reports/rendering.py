"""A job, several jobs or a comparison in any format: what the command line and the window both call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from faultlens.model import LineRef
from faultlens.reports.context import ReportWithContext
from faultlens.reports.document import Document
from faultlens.reports.json_report import json_pieces, render_comparison_json, render_json
from faultlens.reports.layout import lay_out
from faultlens.reports.text import WIDTH, write_text

if TYPE_CHECKING:
    from faultlens.comparison.model import Comparison


@dataclass(frozen=True, slots=True)
class Output:
    """The rarer layouts and formats are imported on use, to keep `faultlens analyze` quick to start."""

    format: str = "text"  # or "json", "markdown" or "html"
    colour: bool = False
    width: int = WIDTH

    def report(self, result: ReportWithContext) -> str:
        return "".join(self.pieces(result))

    def pieces(self, result: ReportWithContext) -> Iterable[str]:
        """The report, for a caller that can write it as it comes."""
        return json_pieces(result) if self.format == "json" else [self._write(lay_out(result))]

    def each(self, names: Sequence[str], results: Sequence[ReportWithContext]) -> str:
        if self.format == "json":
            return "".join(render_json(result, one_line=True) for result in results)
        from faultlens.reports.triage_layout import lay_out_each

        return self._write(lay_out_each(names, results))

    def comparison(self, comparison: "Comparison", context: tuple[LineRef, ...]) -> str:
        """`context` holds the lines around the bad run's evidence."""
        if self.format == "json":
            return render_comparison_json(comparison, context)
        from faultlens.reports.comparison_layout import lay_out_comparison

        return self._write(lay_out_comparison(comparison, context))

    def _write(self, document: Document) -> str:
        if self.format == "text":
            return write_text(document, colour=self.colour, width=self.width)
        from faultlens.reports.markdown import write_markdown
        from faultlens.reports.page import write_html

        return {"markdown": write_markdown, "html": write_html}[self.format](document)

"""The grader in a notebook. Load it with `%load_ext cuda_course`.

%%cuda [FLAGS] [-- ARGUMENTS]   runs the cell as a program, as `grader run` does
%%grade NAME [FLAGS]            grades the cell as an answer, as `grader check` does
%grader COMMAND                 runs any other command, such as `hint transpose`
"""

import html
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.display import publish_display_data

COURSE = Path(__file__).resolve().parent.parent
STARTS_ITSELF = (COURSE / "release").exists() or (COURSE / "meson.build").exists()
# A frame keeps the report's styles from the notebook's.
FRAME = (
    '<iframe title="Feedback" srcdoc="{}" style="width: 100%; height: 600px; border: 0" '
    "onload=\"this.style.height = this.contentDocument.documentElement.scrollHeight + 20 + 'px'\">"
    "</iframe>"
)


def run_grader(command: str, arguments: list[str]) -> None:
    """Prints what it writes, as that comes."""
    start = ["bash", str(COURSE / "tools/start")] if STARTS_ITSELF else ["grader"]
    grader = [os.environ["GRADER"]] if "GRADER" in os.environ else start
    with subprocess.Popen(
        [*grader, *([command] if command else []), "--course", str(COURSE), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or []:
                print(line, end="", flush=True)
        finally:
            process.kill()


def run_cell(command: str, names: list[str], flags: list[str], cell: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, report = Path(folder, "cell.cu"), Path(folder, "report.html")
        # The empty line stands for the magic's own, so that line numbers are the cell's.
        source.write_text("\n" + cell, encoding="utf-8")
        has_pictures = command == "check" or "--gpu" not in flags
        pictures = ["--html", str(report)] if has_pictures else []
        run_grader(command, [*names, str(source), *pictures, *flags])
        if report.exists():
            page = html.escape(report.read_text(encoding="utf-8"))
            publish_display_data({"text/html": FRAME.format(page)})


@magics_class
class CudaCourse(Magics):
    @cell_magic
    def cuda(self, line: str, cell: str) -> None:
        """%%cuda [FLAGS] [-- ARGUMENTS]: runs the cell's program, with every check."""
        run_cell("run", [], shlex.split(line), cell)

    @cell_magic
    def grade(self, line: str, cell: str) -> None:
        """%%grade NAME [FLAGS]: grades the cell as the answer to that exercise."""
        words = shlex.split(line)
        if not words or words[0].startswith("-"):
            print("Name the exercise first, as in: %%grade vector-add")
            return
        run_cell("check", words[:1], words[1:], cell)

    @line_magic
    def grader(self, line: str) -> None:
        """%grader COMMAND: runs any of the grader's commands."""
        command, *arguments = shlex.split(line) or [""]
        run_grader(command, arguments)


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.register_magics(CudaCourse)

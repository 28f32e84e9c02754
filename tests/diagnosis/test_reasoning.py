"""How causes are told from what follows them, on logs of the project's own."""

import pytest


def traceback(last, outer="<module>", prefix=""):
    rows = [
        "Traceback (most recent call last):",
        f'  File "/srv/app/train.py", line 9, in {outer}',
        "    step()",
        '  File "/srv/app/net.py", line 4, in step',
        "    run()",
        last,
    ]
    return "".join(f"{prefix}{row}\n" for row in rows)


def steps(count, prefix=""):
    return "".join(f"{prefix}step {n} loss=0.5\n" for n in range(count))


SHAPE = "RuntimeError: mat1 and mat2 shapes cannot be multiplied (2x3 and 4x5)"
OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {}. GPU 0 has a total capacity of 24.00 GiB of which 100.00 MiB is free. Including non-PyTorch memory, this process has {} memory in use. Of the allocated memory {} is allocated by PyTorch, and {} is reserved by PyTorch but unallocated."
SEGV = "Segmentation fault (core dumped)\n"


def summary(report):
    return [(incident.category, incident.survived) for incident in report.incidents]


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (steps(5), []),
        ("[ERROR] cannot reach the metrics server\n" + steps(5), []),
        ("top-1 error: 0.23\n0 errors\n", []),
        ("[ERROR] cache not found, using defaults\n" + SEGV, [("unknown", False)]),
        ("Killed\n", [("unknown", False)]),
        (
            "Killed\nuser@box:~$ dmesg\n[ 5.000001] Out of memory: Killed process 7 (python) total-vm:9kB\n",
            [("host-oom", False)],
        ),
        ("[ERROR] zeta: layer Warp is not supported\n" + SEGV, [("unsupported-op", False)]),
        (
            "[ERROR] zeta: cannot open model file a.zt\n"
            + traceback("AttributeError: 'NoneType' object has no attribute 'run'"),
            [("bad-file", False)],
        ),
        (
            "[ERROR] zeta: cannot open model file a.zt\n" + traceback("NameError: name 'x' is not defined"),
            [("program-error", False)],
        ),
        (
            traceback("KeyError: 'a'", "fetch") + steps(3) + traceback(SHAPE),
            [("shape-mismatch", False), ("program-error", True)],
        ),
        (traceback(SHAPE) + steps(30), [("shape-mismatch", False)]),
        (
            steps(3) + traceback(SHAPE) + steps(6).removeprefix(steps(3)) + "Training complete\n",
            [("shape-mismatch", True)],
        ),
        (traceback(SHAPE) + "Job finished\n", [("shape-mismatch", False)]),
        ("CUDA out of memory. Tried to allocate 2.00 GiB, retrying\n" + steps(1), [("device-oom", True)]),
        (traceback(SHAPE) + "user@box:~$ python train.py\n" + traceback(SHAPE), [("shape-mismatch", False)] * 2),
        (
            traceback("KeyError: 'a'").replace("run()", 'raise RuntimeError("CUDA out of memory")'),
            [("program-error", False)],
        ),
        (
            SEGV + "I think it is probably CUDA out of memory again\n是不是 double free or corruption (out) 呢\n",
            [("unknown", False)],
        ),
        (
            traceback(SHAPE) + "slurmstepd: error: *** JOB 4 ON n1 CANCELLED AT 2026-03-01T10:00:00 ***\n",
            [("shape-mismatch", False)],
        ),
    ],
    ids=[
        "healthy",
        "error-worked-past",
        "metrics",
        "recovered-error",
        "bare-kill",
        "kill-then-dmesg",
        "unknown-error-then-crash",
        "unknown-error-then-none",
        "unrelated-error",
        "survived-first",
        "buffered-output",
        "finished",
        "script-says-done",
        "retried",
        "two-runs",
        "echoed-source",
        "guesses",
        "clean-up",
    ],
)
def test_incidents(diagnose, log, expected):
    assert summary(diagnose(log)) == expected


def test_an_exception_that_python_ignored_is_survived(diagnose):
    ignored = "Exception ignored in: <function Net.__del__ at 0x7f00>\n" + traceback(
        "TypeError: 'NoneType' object is not callable", "__del__"
    )
    assert summary(diagnose(ignored)) == [("program-error", True)]
    assert summary(diagnose(traceback("KeyError: 'a'") + ignored)) == [
        ("program-error", False),
        ("program-error", True),
    ]


@pytest.mark.parametrize(
    ("line", "category", "reason"),
    [
        (
            "[ERROR] zeta: the plan of this engine isn't compatible with this TensorRT, rebuild it",
            "version-mismatch",
            "rests on",
        ),
        ("[ERROR] zeta: helper stopped, errno 28", "resource-limit", "ENOSPC"),
    ],
)
def test_a_reworded_message_or_a_bare_code_still_gives_a_category(diagnose, line, category, reason):
    (incident,) = diagnose(line + "\n").incidents
    assert (incident.category, incident.signature, incident.confidence) == (category, None, "low")
    assert reason in " ".join(incident.reasons)


@pytest.mark.parametrize(
    ("member", "is_error"),
    [
        ('"labels": [\n    "ok",\n    "failed"\n  ]', False),
        ('"question": "Why did the bridge fail?"', False),
        ('"Errors": {\n    "type": "array"\n  }', False),
        ('"error": "the upload could not be completed"', True),
        ('"errorMessage": "the upload could not be completed"', True),
        ('"lines": [\n    "UploadError: it could not be completed"\n  ]', True),
    ],
)
def test_an_error_word_in_a_json_document_counts_only_where_it_reports_one(diagnose, member, is_error):
    assert bool(diagnose(f'{{\n  "id": 7,\n  {member}\n}}\n').incidents) is is_error


@pytest.mark.parametrize(
    "log",
    [
        'lib.py:5: UserWarning: slow path\n  warnings.warn("CUDA out of memory")\n',
        'except RuntimeError as error:\n    if "CUDA out of memory" in str(error):\n',
        'time=2026-03-01T10:00:00Z level=WARN source=a.go:6 msg="old driver" error="version file missing"\n',
    ],
)
def test_source_code_and_warnings_are_no_failure(diagnose, log):
    assert summary(diagnose(log)) == []


def test_the_fallback_is_never_sure(diagnose):
    (incident,) = diagnose("[ERROR] zeta: layer Warp is not supported\n[ERROR] zeta: build failed\n" + SEGV).incidents
    assert (incident.signature, incident.confidence, incident.signal) == (None, "low", "SIGSEGV")
    assert [incident.evidence[0].line, *(line.line for line in incident.consequences), incident.ending.line] == [
        1,
        2,
        3,
        3,
    ]


def test_without_evidence_it_says_how_to_get_some_for_that_stack(diagnose):
    (incident,) = diagnose("run.sh: line 3:  77 Segmentation fault      python train.py\n").incidents
    assert ["PYTHONFAULTHANDLER" in incident.next_steps[1], "gdb" in incident.next_steps[2]] == [True, True]


def test_a_warning_counts_only_when_a_failure_follows(diagnose):
    warning = "Can't Find type=5 backend, use 0 instead\n"
    assert summary(diagnose(warning + steps(9))) == []
    assert summary(diagnose(warning + SEGV)) == [("backend-unavailable", False)]
    assert summary(diagnose(warning + traceback(SHAPE))) == [("shape-mismatch", False)]
    assert summary(diagnose(warning + "Compute Shape Error for out_3\n" + SEGV)) == [("shape-mismatch", False)]


def test_advice_run_into_the_line_of_a_message_does_not_hide_it(diagnose):
    line = "RuntimeError: CUDA error: an illegal memory access was encountered For debugging consider passing CUDA_LAUNCH_BLOCKING=1\n"
    assert summary(diagnose(line)) == [("device-fault", False)]


def test_a_number_that_ends_in_zero_is_not_a_count_of_no_failures(diagnose):
    assert [survived for _, survived in summary(diagnose("zeta: launch of 36.0 failed\n"))] == [False]
    assert summary(diagnose("12 passed, 0 failed\n")) == []


@pytest.mark.parametrize("name", ["OSError", "TVMError", "zeta.PlanException"])
def test_an_exception_without_its_traceback_is_an_incident(diagnose, name):
    assert summary(diagnose(f"{name}: the plan is sealed\n")) == [("program-error", False)]


@pytest.mark.parametrize(
    ("figures", "verdict"),
    [
        (("1.00 GiB", "23.80 GiB", "15.00 GiB", "8.00 GiB"), "Fragmentation"),
        (("1.00 GiB", "23.80 GiB", "23.00 GiB", "50.00 MiB"), "A real shortage"),
        (("1.00 GiB", "4.00 GiB", "3.50 GiB", "50.00 MiB"), "Other processes"),
        (("90.00 GiB", "4.00 GiB", "3.50 GiB", "50.00 MiB"), "The request alone"),
    ],
)
def test_fragmentation_is_told_from_shortage(diagnose, figures, verdict):
    (incident,) = diagnose(traceback(OOM.format(*figures))).incidents
    assert incident.facts["memory"].startswith(verdict)
    assert incident.memory["total"] == 24 << 30


def test_why_lists_what_held_and_what_lost(diagnose):
    (incident,) = diagnose("free(): invalid pointer\nAborted (core dumped)\n").incidents
    assert incident.signature in incident.reasons[0]
    assert [other.signature for other in incident.alternatives] == ["process.sigabrt"]


def test_fingerprints_hold_across_runs_and_differ_between_failures(diagnose):
    def of(log):
        return diagnose(log).incidents[0].fingerprint

    first = traceback("ZetaError: slot 12 at 0x7f00aa of /data/a/x.bin is sealed")
    second = traceback(
        "ZetaError: slot 907 at 0x55bb00 of /mnt/y.bin is sealed", prefix="2026-03-01T10:00:00Z "
    ).replace("/srv/app", "/opt")
    assert of(first) == of(second) != of(traceback("ZetaError: slot 12 is busy"))
    assert of(first).startswith("program-error/ZetaError/step/")


def test_a_signal_handlers_frames_and_the_map_place_a_heap_abort(diagnose):
    (incident,) = diagnose(
        "*** Error in `app': corrupted double-linked list: 0x0000000001000040 ***\n======= Backtrace: =========\n"
        "/lib/libc.so.6(__libc_malloc+0x54)[0x7f0000001054]\n/opt/libplan.so(_ZN4plan5splitEv+0x10)[0x7f1000001010]\n"
        "======= Memory map: ========\n01000000-02000000 rw-p 00000000 00:00 0    [heap]\n"
    ).incidents
    assert (incident.category, incident.blame.function, incident.facts["region"]) == (
        "heap-corruption",
        "plan::split()",
        "[heap]",
    )


def test_chinese_reports(tmp_path):
    import faultlens

    (tmp_path / "a.log").write_text(SEGV)
    assert faultlens.analyze(tmp_path / "a.log", lang="zh").incidents[0].title.startswith("段错误")
    assert faultlens.analyze([tmp_path / "a.log"]).incidents[0].title.startswith("Segmentation")
    with pytest.raises(faultlens.InputError):
        faultlens.analyze([tmp_path / "gone.log"])


def test_a_notebook_cell_that_lacks_a_failed_cells_name_is_no_second_failure(diagnose):
    def cell(number, error, message):
        banner = f"{'-' * 75}\n{error}{' ' * 30}Traceback (most recent call last)\n"
        return f"{banner}Cell In[{number}], line 1\n----> 1 plot(fit())\n\n{error}: {message}\n"

    failed = cell(3, "KeyError", "'label'")
    assert len(diagnose(failed + cell(4, "NameError", "name 'curve' is not defined")).incidents) == 1
    assert len(diagnose(failed + cell(4, "ZeroDivisionError", "division by zero")).incidents) == 2

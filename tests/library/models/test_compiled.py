import os
import subprocess
import sys

KERNEL = "from intricacy.measures.compiled import compiled\n{}\n@compiled\ndef {}():\n return {}\n"


def test_an_edit_to_an_imported_kernel_is_compiled(tmp_path):
    (tmp_path / "outer.py").write_text(KERNEL.format("from inner import inner", "outer", "inner()"))
    code = "from outer import outer; print(outer(), len(outer.stats.cache_hits))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def value_and_hits(value):
        (tmp_path / "inner.py").write_text(KERNEL.format("", "inner", value))
        command = [sys.executable, "-B", "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [value_and_hits(value) for value in (1, 1, 2)] == [["1", "0"], ["1", "1"], ["2", "0"]]

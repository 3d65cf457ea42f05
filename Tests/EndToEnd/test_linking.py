import platform
import subprocess

import pytest
from harness import POLLERD


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has the stubs")
def test_the_large_libraries_are_not_loaded_at_the_start():
    """If this fails, a function is missing from Sources/CLazyLibraries/stubs.c."""
    loaded = subprocess.run(["ldd", POLLERD], capture_output=True, text=True, check=True).stdout
    assert "libsqlite3" in loaded
    assert [name for name in ("libcurl", "libmicrohttpd", "libmosquitto", "libxml2") if name in loaded] == []

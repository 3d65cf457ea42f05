"""The manual, the man pages and the completions, held against the command table as `--help` shows it."""

import functools
import os
import re
import shlex
import shutil
import subprocess

import pytest
from harness import ENVIRONMENT, POLLERD, ROOT, feed, pollerd

EVERYWHERE = {"--help", "--version"}
OF_CLIENTS = {"--socket", "--json"}
COMPLETIONS = ROOT / "packaging/completions"

# Each prints what its shell offers after the command line in its second argument, with the file in its first.
BASH = r"""
source "$1"; read -ra COMP_WORDS <<<"$2"; [[ $2 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pollerd; printf '%s\n' "${COMPREPLY[@]}"
"""
FISH = r"""source $argv[1]; complete -C $argv[2] | string split -f1 \t"""
# zsh only completes on a terminal, so this types into one, where compadd is wrapped to report its matches.
ZSH = r"""
zmodload zsh/zpty; zpty shell zsh -f -i
zpty -w shell "fpath=(${1:h} \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'compadd() { local -a m; [[ ${@[1,(i)(-|--)]} == *-[OAD]\ * ]] || builtin compadd -O m "$@"
    print -l "" "<<"${^m}">>"; builtin compadd "$@" }; finish() { print "FIN""ISHED" }; comppostfuncs=(finish)'
zpty -w -n shell "$2"$'\t'; zpty -r -m shell text '*FINISHED*'
print -l -- ${${${(M)${(f)text}:#\<\<*}#\<\<}%\>\>*}
"""
SHELLS = {
    "bash": ["bash", "-c", BASH, "bash", COMPLETIONS / "pollerd.bash"],
    "zsh": ["zsh", "-f", "-c", ZSH, "zsh", COMPLETIONS / "_pollerd"],
    "fish": ["fish", "--no-config", "-c", FISH, COMPLETIONS / "pollerd.fish"],
}


@functools.cache
def table():
    """Each command's options."""
    names = re.findall(r"^  ([a-z]+)  ", pollerd("--help").stdout, re.M)
    assert len(names) >= 18
    return {
        name: set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", pollerd(name, "--help").stdout, re.M)) for name in names
    }


def own_options(name):
    """Those that are not described once for all commands."""
    options = table()[name] - EVERYWHERE
    return options - OF_CLIENTS if options >= OF_CLIENTS else options


def test_help_and_version_work_everywhere():
    version = pollerd("--version").stdout
    assert re.fullmatch(r"pollerd \d+\.\d+\.\d+\n", version)
    for name, options in table().items():
        assert options >= EVERYWHERE
        assert pollerd(name, "--version").stdout == version
        assert pollerd(name, "-h").stdout == pollerd("help", name).stdout != ""


def test_the_examples_in_help_are_good_usage(prepare):
    nobody = prepare("")
    for name, options in table().items():
        for example in re.findall(r"^  pollerd (.*?)(?: > .*)?$", pollerd(name, "--help").stdout, re.M):
            if options >= OF_CLIENTS:
                assert "no daemon" in nobody.cli(*shlex.split(example)).stderr


def test_the_manual_has_each_command_and_option():
    sections = re.findall(r"^### `(\w+).*\n((?:(?!##).*\n)*)", (ROOT / "docs/commands.md").read_text(), re.M)
    found = {name: set(re.findall(r"^\| (?:`-\w`, )?`(--[\w-]+)", text, re.M)) for name, text in sections}
    assert found == {name: own_options(name) for name in table()}


def test_the_man_page_has_each_command_and_option():
    source = (ROOT / "packaging/man/pollerd.1").read_text().replace(r"\-", "-")
    sections = re.findall(r"^\.SS (\w+).*\n((?:(?!\.S[SH]).*\n)*)", source, re.M)
    found = {name: set(re.findall(r"^\.TP\n.*?(--[\w-]+)", text, re.M)) for name, text in sections}
    assert found == {name: own_options(name) for name in table()}


def test_the_config_man_page_has_each_key_of_the_manual():
    tables = re.findall(r"^\| Key \|.*\n((?:\|.*\n)+)", (ROOT / "docs/config.md").read_text(), re.M)
    keys = {key for row in "".join(tables).splitlines() for key in re.findall(r"`(\w+)`", row.split("|")[1])}
    bold = set(re.findall(r"\\fB(\w+)", (ROOT / "packaging/man/pollerd.toml.5").read_text()))
    assert len(keys) > 50 and keys - bold == set()


@pytest.mark.skipif(not shutil.which("man"), reason="man is not installed")
@pytest.mark.parametrize("page", ["pollerd.1", "pollerd.toml.5"])
def test_man_pages_format_without_warnings(page):
    command = ["man", "--warnings", "-E", "UTF-8", "-l", ROOT / "packaging/man" / page]
    result = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT | {"LC_ALL": "C.UTF-8"})
    assert (result.returncode, result.stderr) == (0, "")


@pytest.fixture(params=SHELLS)
def complete(request, prepare):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    nobody = prepare("")
    (nobody.folder / "pollerd").symlink_to(POLLERD)
    path = f"{nobody.folder}:{os.environ['PATH']}"
    env = ENVIRONMENT | {"PATH": path, "HOME": str(nobody.folder), "POLLERD_SOCKET": nobody.socket, "TERM": "xterm"}

    def offers(line):
        command = [*SHELLS[request.param], line]
        return set(subprocess.run(command, capture_output=True, text=True, env=env, timeout=60).stdout.split())

    return offers


def test_completion_offers_each_command_and_option(complete):
    assert complete("pollerd ") == set(table())
    assert {name: complete(f"pollerd {name} --") for name in table()} == table()


def test_completion_offers_choices_and_the_daemons_feeds(complete, origin, start):
    daemon = start(feed("paris", origin.url) + feed("tokyo", origin.url))
    assert complete("pollerd run --log j") == {"journal", "json"}
    for line in ["get --json", "get --limit 3", "compare paris", "events --feed", "pause"]:
        command, _, rest = line.partition(" ")
        assert complete(f"pollerd {command} --socket {daemon.socket} {rest} ") == {"paris", "tokyo"}, line
    assert "paris" not in complete(f"pollerd get --socket {daemon.socket} paris ")
    assert complete("pollerd get p") == set()

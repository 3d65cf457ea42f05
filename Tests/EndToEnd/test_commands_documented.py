"""Help, and what is generated from the declarations: the reference in docs/, the man pages and the completions."""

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
# How to run each of those, and where its completions are installed.
SHELLS = {
    "bash": (["bash", "-c", BASH, "bash"], "share/bash-completion/completions/pollerd"),
    "zsh": (["zsh", "-f", "-c", ZSH, "zsh"], "share/zsh/site-functions/_pollerd"),
    "fish": (["fish", "--no-config", "-c", FISH], "share/fish/vendor_completions.d/pollerd.fish"),
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The prefix of an installation of the binary under test."""
    root = tmp_path_factory.mktemp("installed")
    env = ENVIRONMENT | {"DESTDIR": str(root), "PREFIX": "/usr"}
    subprocess.run([ROOT / "packaging/install", "add", POLLERD], env=env, check=True)
    yield root / "usr"
    subprocess.run([ROOT / "packaging/install", "remove"], env=env, check=True)
    assert [path for path in (root / "usr").rglob("*") if path.is_file()] == []


@functools.cache
def table():
    """Each command's options."""
    names = re.findall(r"^  ([a-z]+)  ", pollerd("--help").stdout, re.M)
    assert len(names) >= 18
    return {
        name: set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", pollerd(name, "--help").stdout, re.M)) for name in names
    }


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
            # `try` reads the config before it asks the daemon anything.
            if options >= OF_CLIENTS and name != "try":
                assert "no daemon" in nobody.cli(*shlex.split(example)).stderr


@pytest.mark.parametrize("page", ["docs/commands.md", "docs/config.md"])
def test_the_reference_is_up_to_date(page):
    result = pollerd("generate", ROOT / page)
    assert result.stderr == ""
    assert result.stdout == (ROOT / page).read_text(), "run `make docs`"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<!-- generated: pollerd top -->", "", 'no place for "pollerd top"'),
        ("generated: pollerd top", "generated: pollerd tip", "names nothing"),
        ("<!-- end -->", "", "has no <!-- end -->"),
    ],
)
def test_a_page_with_a_wrong_mark_is_refused(tmp_path, old, new, message):
    page = tmp_path / "commands.md"
    page.write_text((ROOT / "docs/commands.md").read_text().replace(old, new, 1))
    result = pollerd("generate", page)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def man(page):
    """The page as a reader sees it. It must format without a warning."""
    if not shutil.which("man"):
        pytest.skip("man is not installed")
    env = ENVIRONMENT | {"LC_ALL": "C.UTF-8", "MANWIDTH": "80"}
    result = subprocess.run(["man", "--warnings", "-E", "UTF-8", "-l", page], capture_output=True, text=True, env=env)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_man_page_shows_markup_characters_as_they_are(installed):
    text = man(installed / "share/man/man1/pollerd.1")
    assert "pollerd get paris -f --format '{temperature}° {condition}'" in text
    assert r"{{, }}, \n, \t, \\" in text
    assert "--sort [-]FIELD" in text
    assert "`" not in text and "](" not in text


def test_the_example_in_the_config_man_page_can_be_pasted(installed, tmp_path):
    text = man(installed / "share/man/man5/pollerd.toml.5")
    config = tmp_path / "pollerd.toml"
    config.write_text(text[text.index("[feeds.oslo]") : text.index("SEE ALSO")])
    assert "is valid: 1 feed, 1 sink" in pollerd("check", "--config", config).stdout


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="shellcheck is not installed")
def test_the_bash_completion_passes_shellcheck(installed):
    result = subprocess.run(["shellcheck", installed / SHELLS["bash"][1]], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


@pytest.fixture(params=SHELLS)
def complete(request, prepare, installed):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    nobody = prepare("")
    (nobody.folder / "pollerd").symlink_to(POLLERD)
    path = f"{nobody.folder}:{os.environ['PATH']}"
    env = ENVIRONMENT | {"PATH": path, "HOME": str(nobody.folder), "POLLERD_SOCKET": nobody.socket, "TERM": "xterm"}

    def offers(line):
        shell, script = SHELLS[request.param]
        command = [*shell, installed / script, line]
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

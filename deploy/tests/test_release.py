import json

from processes import ROOT, run

LIBRARIES = ["liboncoprop_classifiers_shared.so", "liboncoprop_extractors_shared.so"]


def test_the_tarball_has_every_part(release):
    files = {str(path.relative_to(release)) for path in release.rglob("*") if path.is_file()}
    assert {name for name in files if not name.startswith("docs/")} == {
        "LICENSE",
        "README.md",
        "bin/oncoprop",
        "include/oncoprop_plugin.h",
        *(f"lib/oncoprop/plugins/{name}" for name in LIBRARIES),
        *(str(path.relative_to(ROOT)) for path in ROOT.glob("proto/**/*.proto")),
        "share/bash-completion/completions/oncoprop",
        "share/fish/vendor_completions.d/oncoprop.fish",
        "share/zsh/site-functions/_oncoprop",
    }


def test_bash_completes_a_command(release):
    script = 'source "$1"; COMP_WORDS=(oncoprop dem); COMP_CWORD=1; _oncoprop oncoprop dem oncoprop; echo $COMPREPLY'
    assert run("bash", "-c", script, "-", release / "share/bash-completion/completions/oncoprop") == "demo\n"


def test_the_demo_runs_from_anywhere_on_loaded_plugins(release, tmp_path):
    (tmp_path / "link").symlink_to(release / "bin/oncoprop")
    plugins = run("./link", "plugins", "list", cwd=tmp_path).splitlines()[1:]
    assert {line.split()[3] for line in plugins} == set(LIBRARIES)

    run("./link", "demo", cwd=tmp_path)
    for folder in (tmp_path / "demo", tmp_path / "demo/stack", tmp_path / "demo/ensemble"):
        assert len((folder / "ranking.tsv").read_text().splitlines()) > 2500
        manifest = json.loads((folder / "manifest.json").read_text())
        assert {plugin["library"] for plugin in manifest["plugins"].values()} == set(LIBRARIES)

"""No command replaces a file that it reads or that is stored, or deletes someone else's."""

import contextlib
import errno
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest

from absa_tf.__main__ import main
from absa_tf.data.files import WriteError
from absa_tf.errors import InputError
from absa_tf.runs import run_folder
from absa_tf.runs.stored import stored_files
from absa_tf.runs.writing import check_free, check_output, check_unread, remove, staged_folder

FIRST = Path(__file__).with_name("fixtures") / "format-1"
TRAIN = "train --config bilstm.yaml"


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Data and configs, with a run, an export, and an unfinished training and search."""
    monkeypatch.chdir(shutil.copytree(FIRST / "unfinished", tmp_path / "work"))
    shutil.copytree(FIRST / "base-asc", "run")
    shutil.copytree(FIRST / "export", "export")


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def put(*paths):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    return dict.fromkeys(map(Path, paths), b"mine")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("report expected/answers.jsonl --out a.html --synonyms s.csv --csv s.csv", "is the input"),
        ("report expected/answers.jsonl --out a.html --csv search/trials.csv", "stored in"),
        ("evaluate run aspects.jsonl --html aspects.jsonl", "is the input"),
        ("evaluate run aspects.jsonl --html hard-link", "is the input"),
        ("evaluate run aspects.jsonl --html run/model.keras", "stored in"),
        ("evaluate run aspects.jsonl --html run/adapter.npz", "stored in"),
        ("evaluate run aspects.jsonl --html bilstm-run.partial/checkpoint.npz", "stored in"),
        ("evaluate run aspects.jsonl --html pipe", "a device"),
        ("evaluate run aspects.jsonl --html s.csv/page.html", "cannot write s.csv/page.html"),
        ("predict run reviews.csv --out run/labels.json", "stored in"),
        ("predict run reviews.csv --out link/labels.json", "stored in"),
        ("predict run reviews.csv --out run/featurizer.json", "stored in"),
        ("predict run reviews.csv --out linked/labels.json", "stored in"),
        ("predict run reviews.csv --out search/trials/0.json", "stored in"),
        ("predict run reviews.csv --out export/1/assets.extra/labels.json", "stored in"),
        (f"{TRAIN} --out other --overwrite", "is not a run"),
        (f"{TRAIN} --out s.csv/run", "cannot write"),
        ("train --init run --train aspects.jsonl --out link --overwrite", "is the input"),
        ("train --config run/config.yaml --out run --overwrite", "is the input"),
        ("train --config child.yaml --out run --overwrite", "is the input"),
        ("pretrain --config run/config.yaml --out run --overwrite", "is the input"),
        ("distill --teacher bert --texts reviews.csv --out bert --overwrite", "is the input"),
        ("tune --config search/best.yaml --out search --overwrite", "is the input"),
    ],
)
def test_a_harmful_output_is_refused_and_nothing_changes(command, cause, capsys):
    put("s.csv", "other/notes.txt")
    Path("other/run.json").write_text('{"format_version": 1, "files": ["notes.txt"]}')
    Path("child.yaml").write_text("extends: run/config.yaml")
    shutil.copy("bilstm.yaml", "search/best.yaml")
    os.link("aspects.jsonl", "hard-link")
    os.mkfifo("pipe")
    shutil.copytree(FIRST / "encoder-bert", "bert")
    Path("link").symlink_to("run")
    shutil.copytree(Path("run").resolve(), "linked", copy_function=os.symlink)
    before = contents()
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err
    assert contents() == before


def test_a_file_that_is_read_as_standard_input_is_not_replaced():
    saved = os.dup(0)
    with Path("reviews.csv").open() as file:
        os.dup2(file.fileno(), 0)
    try:
        with pytest.raises(InputError, match="is the input"):
            check_output(Path("reviews.csv"), None, Path("-"))
    finally:
        os.dup2(saved, 0)
        os.close(saved)


def test_other_names_in_a_run_are_the_users_to_write_again():
    put("run/answers.csv")
    check_output(Path("run/answers.csv"), [".csv"], "reviews.csv", "run")


def test_overwriting_replaces_the_run_and_keeps_every_other_file(monkeypatch):
    from absa_tf.training import runs

    Path("run").rename("bilstm-run")
    training_file = Path("aspects.jsonl").rename("bilstm-run/aspects.jsonl")
    mine = put("bilstm-run/logs/notes.txt") | {training_file: training_file.read_bytes()}
    stale = put("bilstm-run/adapter.npz", "bilstm-run/logs/events.out.tfevents.old")
    old_model, fit_final = Path("bilstm-run/model.keras").read_bytes(), runs.fit_final

    def fit_while_files_arrive(*arguments):
        mine.update(put("bilstm-run/late/notes.txt", "bilstm-run.partial/notes.txt"))
        return fit_final(*arguments)

    monkeypatch.setattr(runs, "fit_final", fit_while_files_arrive)
    command = f"{TRAIN} --train {training_file} --set train.epochs=1 --out bilstm-run --overwrite"
    assert main(command.split()) == 0
    after = contents()
    assert mine.items() <= after.items() and not stale.keys() & after.keys()
    assert after[run_folder.check_run("bilstm-run") / "model.keras"] != old_model
    assert list(Path("bilstm-run.partial").iterdir()) == [Path("bilstm-run.partial/notes.txt")]


def write_run(folder, overwrite):
    with staged_folder(Path(folder), run_folder.MANIFEST, overwrite) as draft:
        shutil.copytree(FIRST / "encoder-bert", draft, dirs_exist_ok=True)


def test_a_file_put_in_the_folder_during_training_stays_and_lets_it_resume():
    mine = put("bilstm-run/notes.txt")
    check_free(Path("bilstm-run"), overwrite=False)
    write_run("bilstm-run", overwrite=False)
    assert mine.items() <= contents(run_folder.check_run("bilstm-run")).items()


@pytest.mark.parametrize(("folder", "overwrite"), [("run", False), ("mine", True)])
def test_what_took_a_runs_names_during_training_is_not_replaced(folder, overwrite):
    put("mine/config.yaml")
    before = contents()
    with pytest.raises(InputError, match=f"{folder}/config.yaml is in the way"):
        write_run(folder, overwrite)
    assert contents() == before


@pytest.mark.parametrize("moves", [0, 1, 3])
def test_a_kill_while_replacing_leaves_no_mixture_and_can_be_repeated(moves, monkeypatch):
    steps = [shutil.move] * moves

    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(shutil, "move", lambda *paths: steps.pop()(*paths))
        write_run("run", overwrite=True)
    with pytest.raises(InputError, match="lacks"):
        run_folder.check_run("run")
    check_free(Path("run"), overwrite=True)
    write_run("run", overwrite=True)
    assert sorted(contents("run").values()) == sorted(contents(FIRST / "encoder-bert").values())


def test_removing_a_search_leaves_only_other_peoples_files():
    shutil.copytree("run", "search/best")
    checkpoints = next(Path("search/checkpoints").iterdir())
    put(checkpoints / ".checkpoint.npz.killed/checkpoint.npz", checkpoints / "refit/checkpoint.npz")
    elsewhere = put("shared/events.out.tfevents.1")
    Path("search/best/logs").symlink_to(Path("shared").resolve())
    mine = put("search/space.yaml", "search/best/notes.txt", "search/trials/notes.json")
    remove(stored_files(Path("search")), Path("search"))
    assert contents("search") == mine and contents("shared") == elsewhere
    assert not Path("search/checkpoints").exists()


@contextlib.contextmanager
def small_disk(size):
    """Writes past `size` bytes fail, and like a full disk's they name no file."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("report expected/answers.jsonl --out page.html", "page.html"),
        ("predict run reviews.csv --out new.jsonl", "new.jsonl"),
        ("export run --to export", "export"),
    ],
)
def test_a_failed_write_names_its_file(command, file, capsys):
    before = contents()
    with small_disk(300):
        code = main(command.split())
    assert code == 2 and f"error: could not write {file}: " in capsys.readouterr().err
    assert before.items() <= contents().items()


def test_a_run_that_cannot_be_written_is_named_and_the_old_one_stays():
    before, message = contents(), f"could not write run: {os.strerror(errno.EFBIG)}"
    with (
        pytest.raises(WriteError, match=message),
        small_disk(300),
        staged_folder(Path("run"), run_folder.MANIFEST, overwrite=True) as draft,
    ):
        (draft / run_folder.MODEL).write_bytes(bytes(999))
    assert contents() == before


def test_a_long_list_of_topics_is_not_taken_for_a_path(tmp_path):
    (tmp_path / "topics.yaml").touch()
    topics = ", ".join(f"topic {number}" for number in range(200))
    with pytest.raises(InputError, match=r"topics\.yaml is the input"):
        check_unread([tmp_path / "topics.yaml"], [topics, tmp_path / "topics.yaml"])

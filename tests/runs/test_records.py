"""A run's record: it survives kills and full disks, keeps runs apart, and shows any change."""

import hashlib
import json
import random
import re
import shutil
import subprocess
import time

import numpy as np
import pytest
from support import COMMAND, ROOT, answer_path, bits, environment, erosion, erosion_json, eventually, solution_text

import erosion as library

SHORT = ("run", "spring", "--steps", 50, "--checkpoint", 20, "--every", 50)


def story(folder):
    """The log's whole lines, less those about processes."""
    events = []
    for line in (folder / "events.jsonl").read_bytes().splitlines():
        try:
            events.append(json.loads(line))
        except ValueError:
            continue
    return [event for event in events if event["ev"] not in ("start", "end")]


def begun(arguments, cwd, starts):
    """A run, once it has written its start line."""
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=cwd, env=environment(), stdout=subprocess.DEVNULL)
    log = cwd / "a/events.jsonl"
    eventually(
        lambda: process.poll() is not None or (log.exists() and log.read_bytes().count(b'"start", "format"') > starts)
    )
    return process


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    erosion(*SHORT, "--out", folder / "a")
    return folder / "a"


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "a")


@pytest.mark.parametrize(
    ("options", "kills"),
    [
        ("memory --steps 900 --checkpoint 37 --every 300", 22),
        ("spring --steps 700 --checkpoint 1 --every 1000", 16),
        ("rivers --size 400x40 --strength 30 --checkpoint 110 --every 2000", 12),
    ],
    ids=lambda value: str(value).split()[0],
)
def test_killed_at_random_moments_a_run_resumes_to_the_same_bits(tmp_path, options, kills):
    options = options.split()
    whole = erosion_json("run", *options, "--out", "whole", cwd=tmp_path)
    chance, log, seen = random.Random(kills), tmp_path / "a/events.jsonl", b""
    for _ in range(kills):
        process = begun(["run", *options, "--out", "a", "--resume"], tmp_path, seen.count(b'"start", "format"'))
        time.sleep(chance.uniform(0, 0.12))
        process.kill()
        assert process.wait() == -9
        assert log.read_bytes().startswith(seen)
        seen = log.read_bytes()
    resumed = erosion_json("run", "--resume", "--out", "a", cwd=tmp_path)
    assert resumed["digest"] == whole["digest"]
    assert bits(tmp_path / "a") == bits(tmp_path / "whole")
    for ours, theirs in zip(story(tmp_path / "a"), story(tmp_path / "whole"), strict=True):
        assert ours == theirs or (ours["t"], ours["ev"], options[0]) == (theirs["t"], "ledger", "rivers")
    assert resumed["ledger"]["water"] == pytest.approx(
        whole["ledger"]["water"], abs=1e-6 * whole["ledger"]["water"]["added"]
    )
    assert erosion_json("replay", "a", cwd=tmp_path)["exact"]


def test_the_chain_is_as_the_manual_says(run):
    digests = [event for event in story(run) if event["ev"] == "digest"]
    assert [event["t"] for event in digests] == [0, 20, 40, 50]
    with np.load(run / "checkpoint.npz") as saved:
        fields = b"".join(saved[name].tobytes() for name in sorted(saved) if name != "about")
    assert hashlib.sha256(bytes.fromhex(digests[-2]["sha256"]) + fields).hexdigest() == digests[-1]["sha256"]


def test_a_torn_line_costs_only_itself_and_a_finished_run_can_go_further(run, tmp_path):
    log = run / "events.jsonl"
    log.write_bytes(log.read_bytes().rsplit(b"\n", 2)[0][:-30])
    further = erosion_json("run", "--resume", "--out", run, "--steps", 70)
    erosion(*SHORT, "--steps", 70, "--out", tmp_path / "b")
    assert bits(run) == bits(tmp_path / "b")
    assert [row["tick"] for row in further["rows"]] == [0, 10, 30, 60, 70]
    assert "to step 70" in erosion("replay", run).stdout
    # With no checkpoint it goes again from the start, through the step at which it once ended.
    (run / "checkpoint.npz").unlink()
    assert erosion_json("run", "--resume", "--out", run)["digest"] == further["digest"]
    erosion("replay", run)


@pytest.mark.parametrize(
    "options", ["memory --set walkers=200 --checkpoint 5 --every 400", "rivers --size 200 --steps 9"]
)
def test_a_full_disk_stops_the_run_with_the_cause_and_spoils_nothing(tmp_path, options):
    arguments = ["run", *options.split(), "--out"]
    limit = ["prlimit", "--fsize=150000"]
    full = erosion(*arguments, "a", cwd=tmp_path, prefix=limit, status=2, MESA_SHADER_CACHE_DISABLE="true")
    assert "File too large" in full.stderr
    assert "erosion run --resume --out a" in full.stderr
    assert not list(tmp_path.glob("a/.draft*"))
    resumed = erosion_json("run", "--resume", "--out", "a", cwd=tmp_path)
    assert resumed["digest"] == erosion_json(*arguments, "b", cwd=tmp_path)["digest"]
    assert story(tmp_path / "a") == story(tmp_path / "b")


def test_two_runs_aimed_at_one_folder_do_not_mix(tmp_path):
    first = begun(["run", "spring", "--steps", 10**7, "--out", "a"], tmp_path, 0)
    try:
        for extra in [], ["--resume"], ["--overwrite"]:
            assert (
                "Another run is writing"
                in erosion("run", "memory", "--out", "a", *extra, cwd=tmp_path, status=2).stderr
            )
    finally:
        first.kill()
        first.wait()
    assert (tmp_path / "a/events.jsonl").read_text().count('"start", "format"') == 1


def test_overwriting_keeps_the_earlier_run_until_the_new_one_ends_and_the_users_files_always(run, tmp_path):
    before = (run / "final.npz").read_bytes()
    (run / "frames/mine.jpg").write_text("mine")
    process = begun(["run", "memory", "--steps", 10**7, "--out", "a", "--overwrite"], tmp_path, 0)
    eventually(lambda: (run / "events.jsonl").exists() and '"memory"' in (run / "events.jsonl").read_text())
    process.kill()
    process.wait()
    assert [path.read_bytes() for path in run.rglob("final.npz")] == [before]
    erosion("run", "memory", "--steps", 3, "--out", run, "--overwrite")
    assert len(list(run.rglob("final.npz"))) == 1
    assert (run / "frames/mine.jpg").read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--set rate=0.9", "rate is 0.8 there and 0.9 here"),
        ("--seed 4", "seed is 0 there and 4 here"),
        ("memory", "it is of the spring model"),
        ("--reference", "reference is null there"),
        ("--steps 30", "has reached step 50"),
    ],
)
def test_resuming_another_run_is_refused_and_changes_nothing(run, options, words):
    before = (run / "events.jsonl").read_bytes()
    assert words in erosion("run", *options.split(), "--resume", "--out", run, status=2).stderr
    assert (run / "events.jsonl").read_bytes() == before


def rewritten(path, change):
    with np.load(path) as saved:
        arrays = dict(saved)
    change(arrays)
    np.savez(path, **arrays)


def test_a_damaged_foreign_or_newer_record_gets_a_clear_error(run, tmp_path):
    saved, log = run / "checkpoint.npz", run / "events.jsonl"
    whole = saved.read_bytes()

    def refusal():
        return erosion("run", "--resume", "--out", run, status=2).stderr

    for damaged in whole[: len(whole) // 2], whole[:3000] + bytes([whole[3000] ^ 1]) + whole[3001:]:
        saved.write_bytes(damaged)
        assert "is damaged" in refusal()
    erosion(*SHORT, "--set", "sun=0.03", "--out", tmp_path / "b")
    shutil.copy(tmp_path / "b/checkpoint.npz", saved)
    assert "from another run" in refusal()
    saved.write_bytes(whole)
    rewritten(saved, lambda arrays: arrays.update(about=str(arrays["about"]).replace('"format": 1', '"format": 2')))
    assert "from a newer erosion" in refusal()
    saved.write_bytes(whole)
    log.write_text(log.read_text().replace('"format": 1', '"format": 2'))
    assert "from a newer erosion" in refusal()
    assert "from a newer erosion" in erosion("replay", run, status=2).stderr


def test_replay_finds_one_changed_bit_with_its_step(run, tmp_path):
    def flip(arrays):
        arrays["soil"].view("u4")[2, 8] ^= 1

    rewritten(run / "checkpoint.npz", flip)
    assert "It differs at step 50: " in erosion("replay", run, status=1).stdout

    erosion("run", "memory", "--steps", 30, "--checkpoint", 1, "--out", tmp_path / "b")
    log = tmp_path / "b/events.jsonl"
    whole = log.read_bytes()
    for mark in b'{"t": 17, "ev": "digest", "sha256": "', b'{"t": 23, "ev": "move", "id": 3':
        at = whole.index(mark[:-1]) + len(mark)
        log.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert erosion_json("replay", log.parent, status=1)["steps"] == int(mark[6:8])
    log.write_bytes(whole.replace(b'{"t": 9, "ev": "digest"', b'z"t": 9, "ev": "digest"'))
    assert "is damaged" in erosion("replay", log.parent, status=1).stdout


def test_on_another_driver_replay_says_so_and_compares_ledgers(run):
    log = run / "events.jsonl"
    start, *rest = map(json.loads, log.read_text().splitlines())
    log.write_text("".join(json.dumps(event) + "\n" for event in [start | {"renderer": "Abacus 9"}, *rest]))
    assert "on Abacus 9, and this is" in erosion("replay", run).stdout
    log.write_text(re.sub(r'"added": [34][.0-9]+', '"added": 45', log.read_text()))
    assert "at step 50: the ledger's water added" in erosion("replay", run, status=1).stdout
    log.write_text(log.read_text().replace('"rate": 0.8', '"rate": 0.9'))
    assert "has been changed or damaged" in erosion("run", "--resume", "--out", run, status=2).stderr


def test_a_run_keeps_its_terrain_and_its_shaders(workspace):
    dem = library.valley((20, 30))
    dem[3:6, 4:9] = np.nan
    np.save(workspace / "dem.npy", dem)
    answer_path(workspace, "move-water").write_text(solution_text("move-water", (" + rain", " + 2.0 * rain")))
    options = ("--terrain", "dem.npy", "--mine", "--steps")
    erosion("run", *options, 8, "--out", "a", cwd=workspace)
    erosion("run", *options, 16, "--out", "b", cwd=workspace)
    np.save(workspace / "dem.npy", dem + 1)
    answer_path(workspace, "move-water").write_text(solution_text("move-water"))
    refused = erosion("run", *options, 16, "--resume", "--out", "a", cwd=workspace, status=2).stderr
    assert "its move_water is not this one; its terrain is not this one" in refused
    erosion("run", "--resume", "--out", "a", "--steps", 16, "--export", "h.tif", cwd=workspace)
    assert bits(workspace / "a") == bits(workspace / "b")
    erosion("replay", "a", cwd=workspace)


def test_a_folder_from_the_first_release_still_opens(tmp_path, display):
    folder = shutil.copytree(ROOT / "tests/runs/from-0.1", tmp_path / "old")
    assert "Every ledger agrees with the record, from step 0 to step 20" in erosion("replay", folder).stdout
    erosion("view", folder, "--screenshot", tmp_path / "old.png", DISPLAY=display)
    assert "kept no checkpoint" in erosion("run", "--resume", "--out", folder, status=2).stderr

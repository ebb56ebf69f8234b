import multiprocessing
import os
import signal
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import hgcn
from hgcn import _executors

MODELS = [{"name": "hgcnmda", "epochs": 5}, {"name": "gclmi", "epochs": 40}]


class Counting(ThreadPoolExecutor):
    """Counts its jobs, and fails those past a limit."""

    def __init__(self, limit=float("inf")):
        super().__init__(1)
        self.jobs, self.limit = 0, limit

    def submit(self, *call):
        self.jobs += 1
        return super().submit(*call) if self.jobs <= self.limit else super().submit(lambda: 1 / 0)


def assert_same(result, serial):
    pd.testing.assert_frame_equal(result.per_fold, serial.per_fold, check_exact=True)


def test_a_dask_cluster_that_loses_a_worker_equals_a_serial_run(study, tmp_path):
    options = {"folds": 4, "repeats": 3, "cache": "off"}
    space = {"rank": [1, 3]}
    # Every socket stays on the loopback interface, the scheduler's web server included.
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as background,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        running = background.submit(
            hgcn.evaluate, study, MODELS, executor=client, out=tmp_path, **options
        )
        while not (finished := list(tmp_path.glob("jobs/*"))) and not running.done():
            time.sleep(0.002)
        os.kill(victim, signal.SIGKILL)
        assert 0 < len(finished) < 24
        assert_same(running.result(), hgcn.evaluate(study, MODELS, **options))
        tuning = hgcn.tune(study, "svd", space, executor=client)
    pd.testing.assert_frame_equal(tuning.trials, hgcn.tune(study, "svd", space).trials)


def test_finished_jobs_are_kept_when_the_executor_fails(study, tmp_path):
    with Counting(limit=4) as failing, pytest.raises(ZeroDivisionError):
        hgcn.evaluate(study, MODELS, folds=3, out=tmp_path, executor=failing)
    with Counting() as working:
        resumed = hgcn.evaluate(study, MODELS, folds=3, out=tmp_path, executor=working)
    assert working.jobs == failing.jobs - 4
    assert_same(resumed, hgcn.evaluate(study, MODELS, folds=3))


def test_a_worker_runs_node2vec_once(study, tmp_path):
    class Forgetful(ThreadPoolExecutor):
        """Empties the disk cache after each job, and counts what it found there."""

        found = 0

        def submit(self, *call):
            future = super().submit(*call)
            future.result()
            for file in [each for each in tmp_path.rglob("*") if each.is_file()]:
                self.found += 1
                file.unlink()
            return future

    with Forgetful(1) as executor:
        hgcn.evaluate(study, MODELS[0], folds=3, seed=11, cache=tmp_path, executor=executor)
    assert executor.found == 1


def test_a_process_pool_passes_on_errors_and_gives_each_worker_its_own_slot(study):
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as pool:
        assert _executors.worker_slot() != pool.submit(_executors.worker_slot).result()
        assert_same(hgcn.evaluate(study, "svd", executor=pool), hgcn.evaluate(study, "svd"))
        with pytest.raises(hgcn.Error, match="diverged"):
            hgcn.evaluate(study, {"name": "gclmi", "learning_rate": 1e30}, executor=pool)


def test_a_worker_takes_the_gpu_of_its_slot(study, monkeypatch):
    monkeypatch.setattr(_executors._native, "gpu_count", lambda: 50)
    monkeypatch.setattr(_executors, "worker_slot", lambda: 97)
    with Counting() as executor, pytest.raises(hgcn.InputError, match="cuda:47"):
        hgcn.evaluate(study, "svd", executor=executor)

"""The conversation with EMR: find or start a run's step, ask how it is, and end it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import boto3
import tenacity
from botocore import exceptions
from botocore.config import Config

from phrasemill.engines.emr.launch import Launch
from phrasemill.engines.errors import ClusterError
from phrasemill.storage.s3_client import code_of

Answer = TypeVar("Answer")

ALIVE_CLUSTERS = ["STARTING", "BOOTSTRAPPING", "RUNNING", "WAITING"]
ALIVE_STEPS = ["PENDING", "RUNNING"]
ATTEMPTS = 12
PAUSE = tenacity.wait_exponential(multiplier=2, max=60) + tenacity.wait_random(0, 1)


@dataclass(frozen=True)
class StepId:
    cluster: str
    step: str


@dataclass(frozen=True)
class Status:
    summary: str
    ended: bool
    failure: str = ""
    logs: str = ""


class Emr:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        with _explained("use EMR"):
            # botocore would repeat a start whose answer was lost, and EMR would then bill two clusters.
            config = Config(retries={"total_max_attempts": 1})
            self.client = boto3.Session().client("emr", launch.settings.region or None, config=config)

    def find(self) -> StepId | None:
        return _patiently("look for the run on EMR", self._find)

    def start(self) -> StepId:
        return _patiently("start the run on EMR", lambda: self._find() or self._start())

    def status(self, step: StepId) -> Status:
        return _patiently(f"follow the EMR cluster {step.cluster}", lambda: self._status(step))

    def end(self, step: StepId) -> None:
        """A cluster that the user named is left running."""

        def end() -> None:
            if self.launch.settings.cluster_id:
                self.client.cancel_steps(ClusterId=step.cluster, StepIds=[step.step])
            else:
                self.client.terminate_job_flows(JobFlowIds=[step.cluster])

        _patiently(f"end the run on the EMR cluster {step.cluster}", end)

    def _find(self) -> StepId | None:
        given = self.launch.settings.cluster_id
        for cluster in [given] if given else self._named("list_clusters", "Clusters", ClusterStates=ALIVE_CLUSTERS):
            for step in self._named("list_steps", "Steps", ClusterId=cluster, StepStates=ALIVE_STEPS):
                return StepId(cluster, step)
        return None

    def _named(self, method: str, key: str, **filters: Any) -> Iterator[str]:
        pages = self.client.get_paginator(method).paginate(**filters)
        return (found["Id"] for page in pages for found in page[key] if found["Name"] == self.launch.name)

    def _start(self) -> StepId:
        method, request = self.launch.request()
        answer = getattr(self.client, method)(**request)
        if given := self.launch.settings.cluster_id:
            return StepId(given, answer["StepIds"][0])
        # Retried on its own: a cluster this new may not be listed yet, and would be started again.
        cluster = answer["JobFlowId"]
        steps = _patiently(f"follow the EMR cluster {cluster}", lambda: self.client.list_steps(ClusterId=cluster))
        return StepId(cluster, steps["Steps"][0]["Id"])

    def _status(self, ids: StepId) -> Status:
        # In this order, a cluster that ended because its step did is never taken for a lost one.
        cluster = self.client.describe_cluster(ClusterId=ids.cluster)["Cluster"]
        step = self.client.describe_step(ClusterId=ids.cluster, StepId=ids.step)["Step"]["Status"]
        cluster_state, step_state = cluster["Status"]["State"], step["State"]
        summary = f"EMR cluster {ids.cluster} is {cluster_state.lower()}, step {ids.step} is {step_state.lower()}"
        root = cluster.get("LogUri", "").replace("s3n://", "s3://").rstrip("/")
        logs = root and f"{root}/{ids.cluster}/"
        if step_state == "COMPLETED":
            return Status(summary, ended=True)
        if cluster_state not in ALIVE_CLUSTERS and step_state != "FAILED":
            why = cluster["Status"].get("StateChangeReason", {})
            return Status(summary, True, _joined(why.get("Code"), why.get("Message")), logs)
        if step_state not in ALIVE_STEPS:
            why = step.get("FailureDetails") or step.get("StateChangeReason", {})
            log = why.get("LogFile") or (logs and f"{logs}steps/{ids.step}/")
            return Status(summary, True, _joined(why.get("Reason"), why.get("Message")), log)
        return Status(summary, ended=False)


def _joined(*reasons: str | None) -> str:
    return ": ".join(filter(None, reasons)) or "EMR gives no reason"


def _patiently(action: str, call: Callable[[], Answer]) -> Answer:
    stop, retry = tenacity.stop_after_attempt(ATTEMPTS), tenacity.retry_if_exception(_passes)
    with _explained(action):
        return tenacity.Retrying(stop=stop, wait=PAUSE, retry=retry, reraise=True)(call)


def _passes(error: BaseException) -> bool:
    if isinstance(error, exceptions.ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return "Throttl" in code_of(error) or status >= 500 or status == 429
    return isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError)


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except exceptions.NoRegionError:
        raise ClusterError(f"Cannot {action}: no region is set. Set region in [emr], or AWS_DEFAULT_REGION.") from None
    except (exceptions.ClientError, exceptions.BotoCoreError) as error:
        raise ClusterError(f"Cannot {action}: {error}") from error

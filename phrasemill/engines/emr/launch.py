"""What is asked of EMR for one run, and where the run's files lie."""

import shlex
from dataclasses import dataclass
from typing import Any

from phrasemill.checkpoints.checkpoint import WorkDir, fingerprint
from phrasemill.engines.emr.settings import Settings

Request = dict[str, Any]


@dataclass(frozen=True)
class Launch:
    settings: Settings
    work_dir: WorkDir
    name: str
    """Of the cluster and the step. The same command gives the same name, and so finds them again."""
    requirements: tuple[str, ...]

    def file(self, name: str) -> str:
        return self.work_dir / f"emr/runs/{self.name}/{name}"

    @property
    def dependencies(self) -> str:
        """Shared by all runs that need the same."""
        wanted = fingerprint(self.requirements, self.settings.python_version, self.settings.architecture)
        return self.work_dir / f"emr/dependencies/{wanted}.zip"

    def request(self) -> tuple[str, Request]:
        """The boto3 method that starts the work, and its arguments."""
        if self.settings.cluster_id:
            return "add_job_flow_steps", {"JobFlowId": self.settings.cluster_id, "Steps": [self._step("CONTINUE")]}
        return "run_job_flow", self._cluster()

    def _cluster(self) -> Request:
        settings = self.settings
        # The driver runs on the primary node, so that one is never a spot instance.
        groups = [
            ("MASTER", settings.primary_type, 1, "ON_DEMAND"),
            ("CORE", settings.worker_type, settings.workers, "SPOT" if settings.spot else "ON_DEMAND"),
        ]
        return {
            "Name": self.name,
            "ReleaseLabel": settings.release,
            "Applications": [{"Name": "Spark"}],
            "LogUri": settings.log_uri or self.work_dir / "emr/logs",
            "ServiceRole": settings.service_role,
            "JobFlowRole": settings.instance_profile,
            "Instances": {
                "InstanceGroups": [
                    {"InstanceRole": role, "InstanceType": kind, "InstanceCount": count, "Market": market}
                    for role, kind, count, market in groups
                ],
                "KeepJobFlowAliveWhenNoSteps": False,
                "TerminationProtected": False,
                **({"Ec2SubnetId": settings.subnet} if settings.subnet else {}),
            },
            "AutoTerminationPolicy": {"IdleTimeout": settings.idle_seconds},
            "Steps": [self._step("TERMINATE_CLUSTER")],
            # Amazon's managed service policy acts only on what bears this tag.
            "Tags": [{"Key": "for-use-with-amazon-emr-managed-policies", "Value": "true"}],
        }

    def _step(self, on_failure: str) -> Request:
        """The run's options are in the bundle: anyone who may list steps sees their arguments."""
        python = self.settings.python
        submit = [
            *("spark-submit", "--deploy-mode", "client", "--archives", "dependencies.zip#dependencies"),
            *("--conf", f"spark.pyspark.python={python}", "--conf", "spark.executorEnv.PYTHONPATH=dependencies"),
            "bundle/main.py",
        ]
        commands = []
        for name, address in {"dependencies": self.dependencies, "bundle": self.file("bundle.zip")}.items():
            commands.append(shlex.join(["aws", "s3", "cp", "--only-show-errors", address, f"{name}.zip"]))
            commands.append(shlex.join([python, "-m", "zipfile", "-e", f"{name}.zip", name]))
        commands.append(f"PYTHONPATH=$PWD/dependencies exec {shlex.join(submit)}")
        return {
            "Name": self.name,
            "ActionOnFailure": on_failure,
            "HadoopJarStep": {"Jar": "command-runner.jar", "Args": ["bash", "-c", " && ".join(commands)]},
        }

"""An EMR account that answers from a script. botocore checks each request and answer against EMR's own model."""

import itertools

from botocore.stub import Stubber

CLUSTER, STEP = "j-OURS", "s-OURS"


class Account:
    def __init__(self, client):
        self.client, self.stubber, self.requests = client, Stubber(client), []
        self.meanwhile = lambda: None
        """What happens while the client sleeps between two questions."""
        client.meta.events.register("provide-client-params", self._record)
        self.stubber.activate()

    def _record(self, params, model, **event):
        self.requests.append((model.name, params))

    def asked(self, operation):
        return [params for name, params in self.requests if name == operation]

    def lists(self, method, key, *pages):
        for page, more in itertools.zip_longest(pages, pages[1:]):
            found = [{"Id": id_, "Name": name} for id_, name in page]
            self.stubber.add_response(method, {key: found} | ({} if more is None else {"Marker": "more"}))

    def has_no_cluster(self):
        self.lists("list_clusters", "Clusters", [])

    def starts_a_cluster(self):
        self.has_no_cluster()
        self.has_no_cluster()
        self.stubber.add_response("run_job_flow", {"JobFlowId": CLUSTER})
        self.lists("list_steps", "Steps", [(STEP, "")])

    def reports(self, cluster, step, why=None, **details):
        status = {"State": cluster, "StateChangeReason": why or {}}
        self.stubber.add_response("describe_cluster", {"Cluster": {"Status": status, "LogUri": "s3n://logs/emr/"}})
        self.stubber.add_response("describe_step", {"Step": {"Status": {"State": step, **details}}})

    def runs_the_step(self):
        self.reports("RUNNING", "RUNNING")
        self.reports("RUNNING", "RUNNING")
        self.reports("TERMINATING", "COMPLETED")

    def expects_termination(self):
        self.stubber.add_response("terminate_job_flows", {}, {"JobFlowIds": [CLUSTER]})

    def throttles(self, method):
        self.stubber.add_client_error(method, "ThrottlingException", "Rate exceeded")

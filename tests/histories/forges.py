"""The state machine on each forge. GitLab adds pipelines to it, since a status there is a job in one."""

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from tests.histories.machine import OPENINGS, History, choices, mostly
from tests.histories.projects import OUTCOMES, GiteaProject, GitHubProject, GitLabProject

kinds = st.sampled_from(["branch", "merge_request", "merged_results"])
outcomes = st.sampled_from(OUTCOMES)


class GitHubHistory(History):
    project_class = GitHubProject


class GiteaHistory(History):
    project_class = GiteaProject


class GitLabHistory(History):
    project_class = GitLabProject

    @initialize(ci=st.none() | kinds, results=st.lists(outcomes, min_size=3, max_size=3), **OPENINGS)
    def open(self, ci, results, first, second, guard, caller, heedful):
        self._create(guard, caller, heedful, ci=ci, outcomes=results)
        if ci:
            self.moves.append(f"each push starts a {ci} pipeline: {results}")
        self._open_first(second | first)

    @rule(which=choices, kind=kinds, outcome=outcomes, poll=mostly)
    def start_pipeline(self, which, kind, outcome, poll):
        """It takes the place of the pipeline that holds the gate, and leaves the merge request untouched."""
        if (pull := self._pull(which)).state == "open":
            self.world.project.start_pipeline(pull, kind, outcome)
            self._did(f"#{pull.number}: a new {kind} pipeline, {outcome}", poll)

    def _finish(self):
        """Whatever state the history has reached must outlast a new pipeline that passes."""
        super()._finish()
        for which in range(len(self.world.pulls)):
            self.start_pipeline(which, "merge_request", "slow success", False)
        super()._finish()


HISTORIES = {"github": GitHubHistory, "gitea": GiteaHistory, "gitlab": GitLabHistory}

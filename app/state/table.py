"""The referee of one deal, and its latest report."""

import math

from ...referee.announcements import Event
from ...referee.referee import Referee
from ...referee.reporting.report import Report
from ...vision.observation import Observation

REPORT_INTERVAL = 0.4  # seconds; a report for each frame would slow a video down


class Table:
    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self.report = Report()
        self.still_report = Report()  # the latest with no hand in motion, which would hide cards
        self.has_looked = False  # the referee has had a picture
        self.corrections = 0  # that can be undone
        self._reported_at = -math.inf

    def update(self, observation: Observation) -> list[Event]:
        self.has_looked = True
        return self.referee.update(observation)

    def note_change(self) -> None:
        """The referee has just made sense of the table, so the last report's problem is over."""
        self.report = Report(following=True)

    def read_anew(self) -> None:
        self.referee.start_over()
        self.report = self.still_report = Report()

    def renew_report(self, observation: Observation) -> bool:
        """Get a new report if one is due, and return whether it was."""
        if observation.time - self._reported_at < REPORT_INTERVAL:
            return False
        self.report, self._reported_at = self.referee.report(), observation.time
        if not observation.moving:
            self.still_report = self.report
        return True

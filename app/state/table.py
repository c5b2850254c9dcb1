"""The referee of one deal, and its latest report."""

import math

from ...referee.announcements import Event
from ...referee.referee import Referee
from ...referee.reporting.report import Report
from ...vision.observation import Observation

# These are all in seconds.
REPORT_INTERVAL = 0.4  # a report for each frame would slow a video down
RESTING_HAND = 1.0  # with no motion; a waving hand stops for less at each turn
LOST = 3.0  # for which no game is followed and none can be read, which a new camera does not take

DEALING_BEGUN = 9  # cards, which are more than a first row or the foundations' top cards


class Table:
    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self.report = Report()
        self.still_report = Report()  # the latest with no hand in motion, which would hide cards
        self.has_looked = False  # the referee has had a picture
        self.corrections = 0  # that can be undone
        self._reported_at = -math.inf
        self._moved_at, self._unreadable_since = -math.inf, math.inf

    @property
    def is_lost(self) -> bool:
        """Return whether no whole table has been in view for a while."""
        return self._reported_at - self._unreadable_since > LOST

    @property
    def is_bare(self) -> bool:
        """Return whether the cards have gone. The referee tells so only if it saw them go, and all at once."""
        return self.report.cleared or (self.is_lost and self.report.counted < DEALING_BEGUN)

    def update(self, observation: Observation) -> list[Event]:
        self.has_looked = True
        return self.referee.update(observation)

    def note_change(self) -> None:
        """The referee has just made sense of the table, so the last report's problem is over."""
        self.report, self._unreadable_since = Report(following=True), math.inf

    def read_anew(self) -> None:
        self.referee.start_over()
        self.report = self.still_report = Report()
        self._unreadable_since = math.inf

    def renew_report(self, observation: Observation) -> bool:
        """Get a new report if one is due, and return whether it was."""
        time = observation.time
        if observation.moving:
            self._moved_at = time
        if time - self._reported_at < REPORT_INTERVAL:
            return False
        self.report, self._reported_at = self.referee.report(), time
        is_unreadable = self.report.problem and not self.report.following
        self._unreadable_since = min(self._unreadable_since, time) if is_unreadable else math.inf
        if not observation.moving and (not observation.hand or time - self._moved_at >= RESTING_HAND):
            self.still_report = self.report
        return True

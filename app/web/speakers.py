"""Which screen gives the sounds and the speech. What no screen can give, the computer gives itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import msgspec

from ..loudspeaker import Loudspeaker, find_voice
from ..messages.cues import TUNES
from ..view.view import Cue, View

# A browser gives `none` until it is tapped, and `sounds` if it has no voice.
Ability = Literal["none", "sounds", "speech"]
NO_SCREEN = "No screen can make a sound yet. Tap here to let this one."
NO_VOICE = "This browser has no voice, and nor has the computer. Try another browser, or install espeak-ng there."


class AbilityChange(msgspec.Struct, forbid_unknown_fields=True):
    can_give: Ability


@dataclass(frozen=True)
class Sounding:
    """What each screen is told of the sound."""

    speaker: str  # the screen that gives it, or nothing if none can
    abilities: dict[str, Ability]  # as last reported, so that a screen can tell when to report again
    notice: str  # why nothing may be heard
    tunes: dict[str, list[tuple[int, float, float]]]


class Speakers:
    def __init__(self) -> None:
        self._abilities: dict[str, Ability] = {}  # the screen that reported last comes last
        self._loudspeaker, self._has_voice = Loudspeaker(Cue()), bool(find_voice())

    def note(self, screen: str, ability: Ability) -> None:
        self._abilities.pop(screen, None)
        self._abilities[screen] = ability

    def choose(self, view: View, is_listening: Callable[[str], bool], filming: str) -> Sounding:
        """Choose the screen for this view, and sound on the computer whatever that screen cannot.

        A screen that films is the last choice, since it lies on a shelf and is the first to be locked or reloaded.
        """
        abilities = {screen: ability for screen, ability in self._abilities.items() if is_listening(screen)}
        self._abilities, speaks = dict(abilities), view.switches.speak
        able = [screen for screen in reversed(abilities) if abilities[screen] != "none"]
        speaker = max(
            able, key=lambda screen: (speaks and abilities[screen] == "speech", screen != filming), default=""
        )
        has_voice = abilities.get(speaker) == "speech"
        self._loudspeaker.sound(Cue(view.cue.number) if speaker else view.cue, None if has_voice else view.speech)
        if not speaker and (speaks or view.switches.sounds):
            return Sounding(speaker, abilities, NO_SCREEN, TUNES)
        return Sounding(speaker, abilities, NO_VOICE if speaks and not (has_voice or self._has_voice) else "", TUNES)

    def close(self) -> None:
        self._loudspeaker.close()

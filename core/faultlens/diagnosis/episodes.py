"""Cuts a file's clues into episodes: one failure with all that followed from it."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import Enum, auto

from faultlens.diagnosis.clues import Clue, Tier, clues_of, quoted_clues
from faultlens.diagnosis.fallback import error_lines
from faultlens.diagnosis.findings import Findings
from faultlens.diagnosis.gaps import Gap
from faultlens.knowledge.vocabulary import vocabulary
from faultlens.patterns import compiled

# Lines of progress that show a run going on.
_AFTER_HANDLED = 2
_AFTER_ERROR = 5
_AFTER_LAST_HANDLED = 8  # a paste that ends a few lines after an exception was cut there because of it
_AFTER_UNCAUGHT = 10
_AFTER_LAST_UNCAUGHT = 150  # buffered standard output is flushed after the traceback that ends a process

_LINES_BEFORE = 40
_LINES_AFTER = 15
_TAIL_LINES = 400
_ENTRY_POINTS = ("<module>", "_run_module_as_main", "_bootstrap", None)


class Break(Enum):
    """What stands between an episode and the one before it."""

    PROGRESS = auto()
    NEW_RUN = auto()
    RESTART = auto()
    PAUSE = auto()  # prose, or a shell's notice: perhaps another run, perhaps more about the same one


@dataclass(eq=False)
class Episode:
    clues: list[Clue] = field(default_factory=list)
    warnings: list[Clue] = field(default_factory=list)
    distant_warnings: list[Clue] = field(default_factory=list)  # the run did real work after these
    after: Break | None = None
    floor: int = 0  # no line up to this one can belong to it
    last: int = 0
    survived: bool = False
    attempt: int = 0
    fatal: bool = False
    raised: Clue | None = None
    tier: Tier = Tier.CONTEXT

    def add(self, clue: Clue) -> None:
        self.clues.append(clue)
        self.last = max(self.last, clue.last)
        self.fatal = self.fatal or clue.ends_process
        self.tier = max(self.tier, clue.tier)
        if clue.stack and clue.stack.raised:
            self.raised = clue

    def absorb(self, other: "Episode") -> None:
        for clue in other.clues:
            self.add(clue)
        self.warnings += other.warnings
        self.distant_warnings += other.distant_warnings
        self.survived = other.survived and not self.fatal

    @property
    def noticed(self) -> set[str | None]:
        """The signals that a shell reported. Each such notice is the end of one command."""
        return {clue.signal for clue in self.clues if clue.is_shell_notice}

    @property
    def signals(self) -> set[str]:
        printed = {clue.signal for clue in self.clues}
        return set(filter(None, printed | {clue.signature.signal for clue in self.clues if clue.signature}))


def episodes_of(findings: Findings) -> list[Episode]:
    clues = clues_of(findings)
    ignored = _ignored(clues)
    aside = {clue for episode in ignored for clue in episode.clues}
    episodes = _rejoin(_cut(findings, [clue for clue in clues if not clue.is_warning and clue not in aside]))
    _add_error_lines(findings, episodes, {clue.position for clue in clues})
    if not any(episode.tier > Tier.CONTEXT for episode in episodes):
        clues += (quoted := quoted_clues(findings))
        episodes += _cut(findings, [clue for clue in quoted if not clue.is_warning])[:1]
    _add_warnings(findings, episodes, [clue for clue in clues if clue.is_warning])
    attempt = 0
    for episode in episodes:
        attempt += episode.after is Break.RESTART
        episode.attempt = attempt
    return episodes + ignored


def _ignored(clues: list[Clue]) -> list[Episode]:
    """Exceptions that Python itself reports and passes over, as in destructors."""
    episodes = []
    for index, start in enumerate(clues):
        if start.stack and start.stack.raised and start.line.number == start.stack.line:
            before = next(start.findings.lines.before(start.line), None)
            if before and compiled(vocabulary().ignored).search(before.body.strip()):
                episodes.append(episode := Episode(survived=True))
                for clue in clues[index : bisect_right(clues, start.last, key=lambda clue: clue.line.number)]:
                    episode.add(clue)
    return [episode for episode in episodes if episode.tier < Tier.LIKELY]


def _cut(findings: Findings, clues: list[Clue]) -> list[Episode]:
    episodes: list[Episode] = []
    for clue in clues:
        if not episodes:
            episodes.append(Episode())
        elif following := _next_episode(episodes, clue):
            episodes.append(following)
        episodes[-1].add(clue)
    if episodes:
        final = episodes[-1]
        gap = Gap(findings, final.last, findings.lines.log.line_count + 1)
        final.survived = _outlived_last(episodes, gap) or (not final.fatal and _succeeded(final, gap))
    return episodes


def _outlived_last(episodes: list[Episode], rest_of_run: Gap) -> bool:
    final = episodes[-1]
    # What the run has got past before needs less proof.
    is_new = not any(episode.survived and _same_exception(episode, final) for episode in episodes[-2::-1])
    return not final.fatal and _went_on(final, rest_of_run, is_last=is_new)


def _same_exception(one: Episode, other: Episode) -> bool:
    stacks = [episode.raised.stack for episode in (one, other) if episode.raised and episode.raised.stack]
    places = [[(frame.source, frame.source_line) for frame in stack.frames] for stack in stacks]
    return len(places) == 2 and places[0] == places[1]


def _next_episode(episodes: list[Episode], clue: Clue) -> Episode | None:
    episode = episodes[-1]
    gap = Gap(clue.findings, episode.last, clue.line.number)
    if gap.size < 0:
        return None
    over = episode.fatal or episode.raised is not None or episode.clues[-1].tier is Tier.AFTERMATH
    if restart := gap.restart():
        # Other ranks work on for a while after an uncaught error, and the launcher's restart shows that it was fatal.
        handled = not (episode.raised and _is_uncaught(episode.raised))
        episode.survived = handled and _outlived_last(episodes, Gap(clue.findings, episode.last, restart))
        return Episode(after=Break.RESTART, floor=episode.last)
    if episode.tier > Tier.CONTEXT and (start := gap.new_run(banners=over or episode.after is Break.PAUSE)):
        episode.survived = _outlived_last(episodes, Gap(clue.findings, episode.last, start))
        return Episode(after=Break.NEW_RUN, floor=start - 1)
    if _went_on(episode, gap, is_last=False):
        episode.survived = not episode.fatal
        return Episode(after=Break.PROGRESS, floor=episode.last)
    if episode.clues[-1].is_shell_notice or (over and gap.has_prose()):
        return Episode(after=Break.PAUSE, floor=episode.last)
    return None


def _went_on(episode: Episode, gap: Gap, is_last: bool) -> bool:
    needed = _AFTER_ERROR
    if episode.fatal or (episode.raised and _is_uncaught(episode.raised)):
        needed = _AFTER_LAST_UNCAUGHT if is_last else _AFTER_UNCAUGHT
    elif all(clue.weak for clue in episode.clues):
        needed = _AFTER_HANDLED
    elif episode.raised:
        needed = _AFTER_LAST_HANDLED if is_last else _AFTER_HANDLED
    elif compiled(vocabulary().recovery).search(episode.clues[-1].line.body):
        needed = 1
    return gap.shows_progress(needed, episode.clues[-1].rank)


def _succeeded(episode: Episode, gap: Gap) -> bool:
    # A job script prints "done" whether or not its program died.
    if episode.raised and _is_uncaught(episode.raised) and not gap.shows_progress(_AFTER_HANDLED):
        return False
    return gap.shows_success() and not gap.new_run(banners=True) and not gap.has_prose()


def _is_uncaught(clue: Clue) -> bool:
    """A handler's traceback starts at its `try`, and usually follows a logger's line."""
    stack = clue.stack
    if not stack or not stack.frames or stack.truncated or stack.format != "python":
        return True
    before = next(clue.findings.lines.before(clue.line), None) if clue.line.number == stack.line else None
    logged = before is not None and before.prefix.level == "error"
    return stack.frames[-1].symbol in _ENTRY_POINTS and not logged


def _rejoin(episodes: list[Episode]) -> list[Episode]:
    joined: list[Episode] = []
    for episode in episodes:
        if joined and _continues(joined[-1], episode):
            joined[-1].absorb(episode)
        else:
            joined.append(episode)
    return joined


def _continues(earlier: Episode, later: Episode) -> bool:
    if later.after is Break.PROGRESS:
        # Other processes work on for a while after one has died, and then notice.
        lost = earlier.fatal or (earlier.raised is not None and _is_uncaught(earlier.raised))
        return lost and Tier.CONTEXT < later.tier <= Tier.PEER
    if later.after is not Break.PAUSE:
        return later.tier is Tier.CONTEXT
    if earlier.noticed and later.noticed and earlier.noticed != later.noticed:
        return False
    # A debugger's or the kernel's account of the same death may follow it, and so may more of its noise.
    if later.tier <= Tier.LOCATED or (earlier.tier <= Tier.LOCATED and earlier.signals & later.signals):
        return True
    categories = {clue.category for clue in earlier.clues if clue.tier is earlier.tier}
    return any(clue.category in categories for clue in later.clues if clue.tier is later.tier)


def _add_error_lines(findings: Findings, episodes: list[Episode], taken: set[tuple[int, int]]) -> None:
    end = findings.lines.log.line_count
    ceilings = [min(episode.clues[0].line.number - 1, episode.floor) for episode in episodes[1:]]
    for episode, ceiling in zip(episodes, [*ceilings, end], strict=False):
        if episode.survived or episode.tier is Tier.CONTEXT:
            continue
        first = episode.clues[0].line.number
        last = min(episode.last + _LINES_AFTER, max(ceiling, episode.last))
        found = list(error_lines(findings, max(first - _LINES_BEFORE, episode.floor + 1), last, taken))
        for clue in _since_progress(findings, found, first):
            episode.add(clue)
        episode.clues.sort(key=lambda clue: clue.position)
    if not episodes or episodes[-1].survived or episodes[-1].tier is Tier.CONTEXT:
        floor = episodes[-1].last if episodes and episodes[-1].survived else 0
        found = list(error_lines(findings, max(end - _TAIL_LINES, floor + 1), end, taken))
        for final in _cut(findings, found)[-1:]:
            if not final.survived:
                final.floor = max(final.floor, floor)
                _append_or_join(episodes, final)


def _append_or_join(episodes: list[Episode], final: Episode) -> None:
    if episodes and episodes[-1].tier is Tier.CONTEXT and not episodes[-1].survived:
        episodes[-1].absorb(final)
        episodes[-1].clues.sort(key=lambda clue: clue.position)
    else:
        episodes.append(final)


def _since_progress(findings: Findings, found: list[Clue], first: int) -> list[Clue]:
    """Leave out the errors that the run worked on after."""
    for index, clue in reversed(list(enumerate(found))):
        if clue.line.number < first and Gap(findings, clue.last, first).shows_progress(_AFTER_HANDLED):
            return found[index + 1 :]
    return found


def _add_warnings(findings: Findings, episodes: list[Episode], warnings: list[Clue]) -> None:
    run_start = 0
    for episode in episodes:
        run_start = run_start if episode.after is Break.PROGRESS else episode.floor
        if episode.survived:
            continue
        first = episode.clues[0].line.number
        latest = {
            clue.signature.id: clue for clue in warnings if clue.signature and run_start < clue.line.number < first
        }
        for clue in warnings:
            if run_start < clue.line.number <= episode.last and clue.signature:
                newest = latest.get(clue.signature.id, clue)
                distant = clue.line.number < first and Gap(findings, newest.last, first).shows_progress(_AFTER_ERROR)
                (episode.distant_warnings if distant else episode.warnings).append(clue)

"""A compiled walk of the real, uncut public tree, for one seat against a bot.

It holds all hands at once, and follows one of each class of like asks. It restates the cuts of
`cuts.py` and the reading of `strategy.py`, and shares `outlook.py` with them.

The players alternate, so a row d of an array by hand is of the player who moved last before depth
d. The mover's own is then row d - 1. The root has depth 1, and its mover is player 0.
"""

import inspect
from typing import NamedTuple

import numpy as np

from rehydrate_games.liar import ACCEPT, ASK_RANK, CHALLENGE, FIRST_CARD_ACTION, GUESS, SAY
from rehydrate_solvers.specialists.liar import outlook
from rehydrate_solvers.specialists.liar.cuts import ACTION_BASE, HAND_BASE, KEY_MODULUS
from rehydrate_solvers.specialists.liar.outlook import Scene, appraise, believe, choose, has_lied
from rehydrate_solvers.specialists.liar.public import (
    ANSWER,
    TURN,
    VERDICT,
    card_of,
    ends_game,
    is_guess,
)
from rehydrate_solvers.specialists.liar.strategy import TREMBLE
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.support.slips import slip_weight
from rehydrate_solvers.tables.rows import Array

_OUTLOOK = [
    f for f in vars(outlook).values() if inspect.isfunction(f) and inspect.getmodule(f) is outlook
]

for _plain in (card_of, ends_game, is_guess, slip_weight, *_OUTLOOK):
    helper(_plain)

NOWHERE = 99  # a depth below every node
# The kinds of decision that a leak can name.
PLAIN_LIE, VERDICTS, ANSWERS, KNOWN_CARD, TURNS = KINDS = range(5)
FACED, BOLD, ADVISED = range(3)  # a tally of a kind. To be bold is to challenge, lie or guess.
# What is known of each depth, and where the walk stands.
UNSEEN, SUBJECT, SAID, PATH, HISTORY, QUIET, FIXERS, FRAMES, HANDS = range(9)
WANTED, TO_DO, BRANCHES, MOVE = range(9, 13)
DEPTH, NOTES = range(2)
KEY, ACTION, HAND, OTHER = range(4)  # of a note


class Board(NamedTuple):
    """The rules, the symmetries and the table."""

    lies: int
    catches_any: bool
    subjects: Array
    hand_image: Array  # [symmetry, cards]
    action_image: Array  # [symmetry, action]
    keys: Array  # of the table's sets, sorted
    first: Array  # by key
    probability: Array
    value: Array


class Play(NamedTuple):
    """The table's advice, but for the listed sets, and with a level's slips.

    Set i has the key `keys[i]`, and owns entries `first[i]:first[i + 1]` of the other two.
    """

    keys: Array
    first: Array
    actions: Array
    odds: Array
    slip: float
    temperature: float


class Task(NamedTuple):
    seat: int
    free_from: int = NOWHERE  # from this depth on, the seat plays its best
    margin: float = -1.0  # what a move must gain, to be played for the advice. Below 0: any.
    moves_to: int = 0  # down to this depth, note the seat's moves that are not the advice
    surveys: bool = False  # note the opponent's sets
    least: float = 0.0  # skip lines that are rarer than this
    tallies: bool = False
    mended: int = -1  # the kind of decision at which the opponent follows the advice


class Stack(NamedTuple):
    at: Array
    node: Array  # [depth, column]
    alike: Array  # by depth: how many histories this one stands for
    frames: Array  # [depth, place]: the symmetries that fix the history, then those of a quiet ask
    hands: Array  # [depth, place]
    # By depth and hand.
    lies: Array
    credit: Array  # as `Strategy` has it
    in_tree: Array  # whether its moves have all been kept ones
    reach: Array  # for a free seat, 1 while the hand is of interest
    kept: Array  # the mover's kept moves, as bits
    going: Array  # the mover's moves that the walk follows, as bits
    value: Array  # of the seat's hand, weighted by the reach of the opponent's
    best: Array  # the same for its best move so far
    choice: Array  # that move. For a hand that is not free, the listed one or else -1.
    stake: Array
    # By depth, place of the mover's hand, and action.
    table: Array
    odds: Array
    # For one hand at a time.
    moves: Array
    belief: Array
    values: Array
    advice: Array
    classes: Array
    # What the walk hands back.
    tally: Array
    notes: Array
    note_weight: Array
    note_history: Array


@kernel
def advance(board: Board, own: Play, other: Play, task: Task, stack: Stack, nodes: int) -> bool:
    """Walk on for so many nodes, or until the notes are full. True once the root has its values."""
    node, depth = stack.node, stack.at[DEPTH]
    while nodes > 0 and stack.at[NOTES] + stack.hands.shape[1] < len(stack.notes):
        if node[depth, TO_DO] < 0:
            _enter(board, own, other, task, stack, depth)
            nodes -= 1
        elif node[depth, TO_DO]:
            node[depth, MOVE] = lowest(node[depth, TO_DO])
            node[depth, TO_DO] &= node[depth, TO_DO] - 1
            _descend(board, task, stack, depth)
            depth += 1
        else:
            _leave(board, task, stack, depth)
            depth -= 1
            if depth == 0:
                return True
            _collect(board, task, stack, depth)
    stack.at[DEPTH] = depth
    return False


@helper
def _enter(board: Board, own: Play, other: Play, task: Task, s: Stack, depth: int) -> None:
    """Find each hand's moves, and score those that end the game."""
    node, unseen, step = s.node, s.node[depth, UNSEEN], (depth - 1) % 3
    scene = Scene(
        step,
        unseen,
        node[depth, SUBJECT],
        node[depth, SAID],
        board.lies,
        board.catches_any,
        board.subjects,
        s.lies[depth - 1],
        s.lies[depth],
    )
    is_seats = (depth - 1) % 2 == task.seat
    is_free, wanted = is_seats and depth >= task.free_from, 0
    row = depth - is_seats
    for place in range(node[row, HANDS]):
        s.value[depth, s.hands[row, place]] = 0.0
    for place in range(node[depth - 1, HANDS]):
        hand = s.hands[depth - 1, place]
        s.kept[depth, hand] = s.going[depth, hand] = 0
        s.stake[depth, hand] = 0.0
        if hand & ~unseen or s.lies[depth - 1, hand] > board.lies:
            continue
        moves = _list_moves(scene, hand, s.moves)
        if s.in_tree[depth - 1, hand]:
            _read_table(board, scene, s, depth, place)
        stake, rest = 0.0, unseen - hand
        while rest:
            stake += s.reach[depth, unseen - hand - (rest & -rest)]
            rest &= rest - 1
        weight = stake * s.reach[depth - 1, hand] * s.alike[depth]
        if weight <= task.least:
            continue
        s.stake[depth, hand], s.choice[depth, hand] = stake, -1
        if not is_free or task.margin >= 0:
            play = own if is_seats else other
            _find_odds(board, play, task, scene, s, depth, place, moves, weight)
        _score_endings(task, scene, s, depth, place, moves)
        wanted |= s.going[depth, hand]
    node[depth, WANTED] = node[depth, TO_DO] = wanted
    while wanted and step == TURN and node[depth, FIXERS] > 1:
        action, wanted = lowest(wanted), wanted & wanted - 1
        if board.action_image[_mirror(board, s, depth, action), action] != action:
            node[depth, TO_DO] -= 1 << action
    node[depth, BRANCHES] = count(node[depth, TO_DO])


@helper
def _list_moves(scene: Scene, hand: int, moves: Array) -> int:
    listed, rest = 0, scene.unseen if scene.step == TURN else 0
    while rest:
        first = FIRST_CARD_ACTION + 3 * lowest(rest)
        if hand & rest & -rest:
            moves[listed], moves[listed + 1] = first, first + 1
            listed += 2
        else:
            moves[listed] = first + GUESS
            listed += 1
        rest &= rest - 1
    if scene.step == VERDICT:
        moves[0], moves[1], listed = ACCEPT, CHALLENGE, 2
    elif scene.step == ANSWER and scene.own_lies[hand] >= scene.lies:
        moves[0], listed = SAY + count(hand & scene.subject), 1
    elif scene.step == ANSWER:
        listed = min(count(hand), count(scene.unseen & scene.subject)) + 1
        for number in range(listed):
            moves[number] = SAY + number
    return listed


@helper
def _kept_moves(scene: Scene, s: Stack, depth: int, hand: int) -> int:
    out, kept, others = scene.unseen - hand, 0, 0
    rest = out
    while rest:
        card, rest = lowest(rest), rest & rest - 1
        if s.in_tree[depth, out - (1 << card)]:
            others += 1
            if scene.step == TURN:
                kept |= 1 << FIRST_CARD_ACTION + 3 * card + GUESS
            elif scene.step == VERDICT:
                kept |= 1 << (CHALLENGE if has_lied(scene, out - (1 << card)) else ACCEPT)
    if others and scene.step == ANSWER:
        kept = (2 << min(count(hand), count(scene.unseen & scene.subject))) - 1 << SAY
        if s.node[depth, QUIET] or scene.own_lies[hand] >= scene.lies:
            kept = 1 << SAY + count(hand & scene.subject)
    must_guess = not scene.catches_any and count(scene.unseen) <= 4
    rest = hand if scene.step == TURN and others > 1 and not must_guess else 0
    while rest:
        kept, rest = kept | 3 << FIRST_CARD_ACTION + 3 * lowest(rest), rest & rest - 1
    return kept


@helper
def _read_table(board: Board, scene: Scene, s: Stack, depth: int, place: int) -> None:
    """Fill in the kept moves and their odds, and in `classes` their entries in the table."""
    hand = s.hands[depth - 1, place]
    kept = s.kept[depth, hand] = _kept_moves(scene, s, depth, hand)
    if count(kept) < 2:
        if kept:
            s.table[depth, place, lowest(kept)] = 1.0
        return
    frames, likes, rest = s.node[depth, FRAMES], 0, kept
    least = _least_hand(board, s, depth, frames, hand)
    first = board.first[max(_find(board.keys, _key(s.node[depth, PATH], least)), 0)]
    while rest:
        action, rest = lowest(rest), rest & rest - 1
        like = NOWHERE
        for frame in s.frames[depth, :frames]:
            if board.hand_image[frame, hand] == least:
                like = min(like, board.action_image[frame, action])
        s.classes[action] = _merged(s, depth, like)
        likes |= 1 << s.classes[action]
    rest = kept
    while rest:
        action, rest = lowest(rest), rest & rest - 1
        s.classes[action] = first + count(likes & (1 << s.classes[action]) - 1)
    rest = kept
    while rest:
        action, rest = lowest(rest), rest & rest - 1
        size, others = 0, kept
        while others:
            size += s.classes[lowest(others)] == s.classes[action]
            others &= others - 1
        s.table[depth, place, action] = board.probability[s.classes[action]] / size


@helper
def _find_odds(
    board: Board,
    play: Play,
    task: Task,
    scene: Scene,
    s: Stack,
    depth: int,
    place: int,
    moves: int,
    weight: float,
) -> None:
    hand, odds = s.hands[depth - 1, place], s.odds[depth, place]
    if moves == 1:
        odds[s.moves[0]] = 1.0
        return
    kept, is_seats = s.kept[depth, hand], (depth - 1) % 2 == task.seat
    if play.slip or not kept:
        believe(scene, hand, s.credit[depth], s.belief)
        appraise(scene, hand, s.belief, s.moves, moves, s.values)
    if not kept:
        choose(scene, hand, s.moves, moves, s.values, s.advice)
    for action in s.moves[:moves]:
        if kept:
            s.advice[action] = s.table[depth, place, action] if kept >> action & 1 else 0.0
            if kept >> action & 1 and count(kept) > 1:
                s.values[action] = board.value[s.classes[action]]
        odds[action] = s.advice[action]
    if task.surveys and not is_seats:
        _note(board, s, depth, hand, 0, weight)
    kind = _kind(scene, hand) if task.tallies and not is_seats else NOWHERE
    if kind == task.mended:
        return
    if len(play.keys):
        _read_listed(board, play, s, depth, place, moves)
    if play.slip:
        _slip(play, s, moves, odds)
    if kind != NOWHERE:
        s.tally[kind, FACED] += weight
        truth = SAY + count(hand & scene.subject)
        for action in s.moves[:moves]:
            if action != truth if scene.step == ANSWER else ends_game(action):
                s.tally[kind, BOLD] += weight * odds[action]
                s.tally[kind, ADVISED] += weight * s.advice[action]


@helper
def _read_listed(board: Board, play: Play, s: Stack, depth: int, place: int, moves: int) -> None:
    """A listed set has the least of its like hands. Moves that mirror each other share odds."""
    hand, odds, fixers = s.hands[depth - 1, place], s.odds[depth, place], s.node[depth, FIXERS]
    least = _least_hand(board, s, depth, fixers, hand)
    listed = _find(play.keys, _key(s.node[depth, HISTORY], least))
    if listed < 0:
        return
    s.choice[depth, hand], total = play.actions[play.first[listed]], 0.0
    for action in s.moves[:moves]:
        odds[action] = 0.0
        for frame in s.frames[depth, :fixers]:
            if board.hand_image[frame, hand] == least:
                for entry in range(play.first[listed], play.first[listed + 1]):
                    if play.actions[entry] == board.action_image[frame, action]:
                        odds[action] += play.odds[entry]
        total += odds[action]
    for action in s.moves[:moves]:
        odds[action] = odds[action] / total if total else s.advice[action]


@helper
def _slip(play: Play, s: Stack, moves: int, odds: Array) -> None:
    best, worst, total = -np.inf, np.inf, 0.0
    for action in s.moves[:moves]:
        best, worst = max(best, s.values[action]), min(worst, s.values[action])
    for action in s.moves[:moves]:
        s.values[action] = slip_weight(s.values[action], best, worst, play.temperature)
        total += s.values[action]
    for action in s.moves[:moves]:
        odds[action] = (1 - play.slip) * odds[action] + play.slip * s.values[action] / total


@helper
def _kind(scene: Scene, hand: int) -> int:
    if scene.step == ANSWER:
        return ANSWERS
    possible, honest, rest = 0, 0, scene.unseen - hand
    while rest:
        other, rest = scene.unseen - hand - (rest & -rest), rest & rest - 1
        if scene.other_lies[other] <= scene.lies:
            possible, honest = possible + 1, honest + (not has_lied(scene, other))
    if scene.step == VERDICT:
        return VERDICTS if honest else PLAIN_LIE
    return TURNS if possible > 1 else KNOWN_CARD


@helper
def _score_endings(task: Task, scene: Scene, s: Stack, depth: int, place: int, moves: int) -> None:
    hand, is_seats = s.hands[depth - 1, place], (depth - 1) % 2 == task.seat
    is_free, out = is_seats and depth >= task.free_from, scene.unseen - hand
    has_odds, going, best, is_sure = not is_free or task.margin >= 0, 0, -np.inf, False
    # To lay the last card of all loses whatever follows. That spares four nodes in five.
    is_last = scene.step == TURN and count(scene.unseen) == 2 and not scene.catches_any
    for action in s.moves[:moves]:
        often = s.odds[depth, place, action] if has_odds else 0.0
        if not (ends_game(action) or is_last):
            going |= (is_free or often > 0) << action
            continue
        won, lost, rest = 0.0, 0.0, out
        while rest:
            card, rest = rest & -rest, rest & rest - 1
            wins = has_lied(scene, out - card) if action == CHALLENGE else card == card_of(action)
            if not is_seats:
                s.value[depth, out - card] += s.reach[depth - 1, hand] * often * (1 - 2 * wins)
            elif wins:
                won += s.reach[depth, out - card]
            else:
                lost += s.reach[depth, out - card]
        if is_seats:
            s.value[depth, hand] += often * (won - lost)
        if is_free and won - lost > best:
            best, is_sure, s.choice[depth, hand] = won - lost, lost == 0, action
    s.best[depth, hand] = best
    # Nothing beats a sure win. But the advice is valued, if it is to be kept at a near tie.
    s.going[depth, hand] = 0 if is_sure and not has_odds else going


@helper
def _descend(board: Board, task: Task, s: Stack, depth: int) -> None:
    node, action, step, below = s.node, s.node[depth, MOVE], (depth - 1) % 3, depth + 1
    laid = card_of(action) if step == TURN else 0
    unseen = node[below, UNSEEN] = node[depth, UNSEEN] - laid
    subject = node[below, SUBJECT] = board.subjects[action] if laid else node[depth, SUBJECT]
    node[below, SAID], node[below, TO_DO] = action - SAY, -1
    node[below, HISTORY] = _extended(node[depth, HISTORY], action)
    node[below, PATH], node[below, QUIET] = node[depth, PATH], node[depth, QUIET]
    if step == TURN or not node[depth, QUIET]:
        node[below, PATH] = _extended(node[depth, PATH], _merged(s, depth, action))
    if step == VERDICT:
        node[below, QUIET] = not board.catches_any and count(unseen) == 5
    _narrow_frames(board, s, depth, action)

    is_free, hands = (depth - 1) % 2 == task.seat and depth >= task.free_from, 0
    for place in range(node[depth - 1, HANDS]):
        hand = s.hands[depth - 1, place]
        if hand & laid != laid or (hand - laid) & ~unseen:
            continue
        after, kept = hand - laid, s.kept[depth, hand]
        s.hands[below, hands] = after
        hands += 1
        is_lie = step == ANSWER and count(hand & subject) != action - SAY
        s.lies[below, after] = s.lies[depth - 1, hand] + is_lie
        s.in_tree[below, after] = kept >> action & 1
        often = 1.0 if kept == 0 and s.lies[below, after] <= board.lies else 0.0
        if kept >> action & 1:
            often = s.table[depth, place, action] + TREMBLE
        s.credit[below, after] = often * s.credit[depth - 1, hand]
        often = 0.0
        if s.going[depth, hand] >> action & 1:
            often = 1.0 if is_free else s.odds[depth, place, action]
        s.reach[below, after] = often * s.reach[depth - 1, hand]
    node[below, HANDS] = hands


@helper
def _narrow_frames(board: Board, s: Stack, depth: int, action: int) -> None:
    node, below, fixers = s.node, depth + 1, s.node[depth, FIXERS]
    listed = 0
    for frame in s.frames[depth, :fixers]:
        if board.action_image[frame, action] == action:
            s.frames[below, listed] = frame
            listed += 1
    node[below, FIXERS], s.alike[below] = listed, s.alike[depth] * fixers / listed
    if node[depth, QUIET]:
        for place in range(node[depth, FRAMES]):
            image = board.action_image[s.frames[depth, place], action]
            is_like = _merged(s, depth, image) == _merged(s, depth, action)
            if is_like and (image != action or place >= fixers):
                s.frames[below, listed] = s.frames[depth, place]
                listed += 1
    node[below, FRAMES] = listed


@helper
def _collect(board: Board, task: Task, s: Stack, depth: int) -> None:
    """Take in the values below the last move, for it and for each move that mirrors it."""
    node, made, is_seats = s.node, s.node[depth, MOVE], (depth - 1) % 2 == task.seat
    is_turn, is_free, row = (depth - 1) % 3 == TURN, depth >= task.free_from, depth - is_seats
    is_folded = is_turn and node[depth, FIXERS] > 1
    rest = node[depth, WANTED] if is_folded else 1 << made
    while rest:
        action, rest = lowest(rest), rest & rest - 1
        mirror, laid = _mirror(board, s, depth, action), card_of(action) if is_turn else 0
        if board.action_image[mirror, action] != made:
            continue
        for place in range(node[row, HANDS]):
            hand = s.hands[row, place]
            if not is_seats:
                if not hand & laid:
                    s.value[depth, hand] += s.value[depth + 1, board.hand_image[mirror, hand]]
            elif s.going[depth, hand] >> action & 1:
                value = s.value[depth + 1, board.hand_image[mirror, hand - laid]]
                if not is_free or task.margin >= 0:
                    s.value[depth, hand] += s.odds[depth, place, action] * value
                if is_free and value > s.best[depth, hand]:
                    s.best[depth, hand], s.choice[depth, hand] = value, action


@helper
def _leave(board: Board, task: Task, s: Stack, depth: int) -> None:
    if (depth - 1) % 2 != task.seat:
        return
    for place in range(s.node[depth - 1, HANDS]):
        hand = s.hands[depth - 1, place]
        if s.stake[depth, hand] == 0:
            continue
        if depth >= task.free_from:
            gain = s.best[depth, hand] - s.value[depth, hand]
            if task.margin >= 0 and gain <= task.margin * s.stake[depth, hand]:
                continue
            s.value[depth, hand] = s.best[depth, hand]
        if depth <= task.moves_to and s.choice[depth, hand] >= 0:
            _note(board, s, depth, hand, s.choice[depth, hand], 0.0)


@helper
def _note(board: Board, s: Stack, depth: int, hand: int, action: int, weight: float) -> None:
    """Only the least of like hands gets a note, which weighs for them all."""
    fixers, same, at = s.node[depth, FIXERS], 0, s.at[NOTES]
    for frame in s.frames[depth, :fixers]:
        if board.hand_image[frame, hand] < hand:
            return
        same += board.hand_image[frame, hand] == hand
    s.at[NOTES] += 1
    s.notes[at, KEY], s.notes[at, ACTION] = _key(s.node[depth, HISTORY], hand), action
    s.notes[at, HAND], s.note_weight[at] = hand, weight * fixers / same
    out = s.node[depth, UNSEEN] - hand
    rest = out
    while rest:
        if s.reach[depth, out - (rest & -rest)] > 0:
            s.notes[at, OTHER] = out - (rest & -rest)
        rest &= rest - 1
    for earlier in range(1, s.note_history.shape[1] + 1):
        s.note_history[at, earlier - 1] = s.node[earlier, MOVE] if earlier < depth else -1


@helper
def _mirror(board: Board, s: Stack, depth: int, action: int) -> int:
    """A symmetry that takes this move to the least like it: the identity, if it is that one."""
    mirror = s.frames[depth, 0]
    for frame in s.frames[depth, 1 : s.node[depth, FIXERS]]:
        if board.action_image[frame, action] < board.action_image[mirror, action]:
            mirror = frame
    return int(mirror)


@helper
def _least_hand(board: Board, s: Stack, depth: int, frames: int, hand: int) -> int:
    least = hand
    for frame in s.frames[depth, :frames]:
        least = min(least, board.hand_image[frame, hand])
    return least


@helper
def _merged(s: Stack, depth: int, action: int) -> int:
    """A quiet ask is the same for suit and rank."""
    is_rank = action >= FIRST_CARD_ACTION and (action - FIRST_CARD_ACTION) % 3 == ASK_RANK
    return action - 1 if is_rank and s.node[depth, QUIET] else action


@helper
def _find(keys: Array, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low if low < len(keys) and keys[low] == key else -1


@helper
def _times(number: int, factor: int) -> int:
    """Modulo 2 ** 61 - 1, where a doubling is a rotation of the bits, so that none overflows."""
    product = 0
    while factor:
        shift, factor = lowest(factor), factor & factor - 1
        product += (number & KEY_MODULUS >> shift) << shift | number >> 61 - shift
    return product % KEY_MODULUS


@helper
def _extended(path: int, action: int) -> int:
    return int(_times(path, ACTION_BASE) + action) % KEY_MODULUS


@helper
def _key(path: int, hand: int) -> int:
    return int(_times(path, HAND_BASE) + hand) % KEY_MODULUS

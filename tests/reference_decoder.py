"""Prints the text of an archive of the columnar codec: `python tests/reference_decoder.py ARCHIVE`.

It follows docs/columnar.md section by section, and shares no code with the library. It is slow, and trusts its input.
"""

import re
import sys
import zlib
from collections import Counter
from functools import cache, cached_property
from itertools import accumulate, count, product, tee
from pathlib import Path

import chess
import pyppmd
import zstandard

DATA = Path(__file__).parent.parent / "data"


class Bytes:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, length):
        self.at += length
        return self.data[self.at - length : self.at]

    def rest(self):
        return self.data[self.at :]

    def num(self):
        [byte] = self.take(1)
        return byte if byte < 128 else byte - 128 + 128 * self.num()


class Bits:
    def __init__(self, data, at=0):
        self.data, self.at = data, at

    def take(self, width):
        value = 0
        for at in range(self.at, self.at + width):
            value = 2 * value + (self.data[at // 8] >> (7 - at % 8) & 1)
        self.at += width
        return value


def read_list(data):
    data = Bytes(data)
    return [data.take(length) for length in [data.num() for _ in range(data.num())]]


def read_text(data):
    data = Bytes(data)
    length, is_packed = divmod(data.num(), 2)
    if is_packed and data.rest()[0] == 0:
        return pyppmd.Ppmd7Decoder(6, 32 * min(max(length, 1 << 10), 1 << 20)).decode(data.rest() + bytes(4), length)
    return zstandard.decompress(data.rest(), length) if is_packed else data.rest()


def halves(data):
    return [half for byte in data for half in divmod(byte, 16)]


# Series

WEIGHTS = [0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987]


def slots_of(levels):
    """For each slot: its token, and that token's first slot and frequency."""
    weights = [WEIGHTS[level] for level in levels]
    spare = 1024 - sum(weight > 0 for weight in weights)
    frequencies = [weight and 1 + weight * spare // sum(weights) for weight in weights]
    if frequencies:
        frequencies[frequencies.index(max(frequencies))] += 1024 - sum(frequencies)
    spans = enumerate(zip(accumulate([0, *frequencies]), frequencies, strict=False))
    return [(token, first, frequency) for token, (first, frequency) in spans for _ in range(frequency)]


def unfold(number):
    return -(number + 1) // 2 if number % 2 else number // 2


class Series:
    def __init__(self, data):
        self.tables = None
        if data:
            data = Bytes(data)
            self.tables = [slots_of(halves(data.take(data.take(1)[0]))) for _ in range(data.num())]
            self.words = Bits(data.take(2 * data.num()))
            self.states = [self.words.take(32), self.words.take(32)]
            self.plain = Bits(data.rest())

    def number(self, context):
        if self.tables is None:
            return 0
        state = self.states.pop(0)
        token, first, frequency = self.tables[context][state % 1024]
        state = frequency * (state // 1024) + state % 1024 - first
        self.states.append(state if state >= 1 << 16 else state << 16 | self.words.take(16))
        width = token // 4 - 2
        return token if token < 16 else ((4 + token % 4) << width) + self.plain.take(width)

    def signed(self, context):
        return unfold(self.number(context))


# Templates

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
FIELD = re.compile(rb"\x01(.{6})", re.DOTALL)


class Field:
    def __init__(self, data):
        self.letter = chr(data[0])
        self.places, self.least, self.plus, self.width, self.series = (byte - 48 for byte in data[1:])
        self.is_number = self.letter not in "xpWBfc"

    def spell(self, v):
        sign = "-" if v < 0 else "+" if self.plus == 2 or self.plus == 1 and v > 0 else ""
        whole, fraction = divmod(abs(v), 10**self.places)
        decimals = f"{fraction:0{self.places}}".rstrip("0").ljust(self.least, "0")
        decimals = decimals and "." + decimals
        if self.letter in "#M" and abs(v) >= 16384:
            return (f"#{sign}" if self.letter == "#" else f"{sign}M") + str(abs(v) - 16384)
        if self.letter in "n#M":
            return f"{sign}{whole:0{self.width}}{decimals}"
        if self.letter == "t":
            return f"{whole // 3600:0{self.width}}:{whole // 60 % 60:02}:{whole % 60:02}{decimals}"
        if self.letter in ".-":
            return self.letter.join([f"{v // 372:04}", f"{v // 31 % 12 + 1:02}", f"{v % 31 + 1:02}"])
        if self.letter in "iI":
            base = 36 if self.letter == "i" else 62
            return "".join(DIGITS[v // base**place % base] for place in reversed(range(8)))
        return chess.Board.from_chess960_pos(v).board_fen()


@cache
def fields(template):
    return [Field(data) for data in FIELD.findall(template)]


def fill(template, spell):
    return FIELD.sub(lambda found: spell(Field(found[1])), template)


# Columns

WORDS = [None, *re.split(rb"[\t\n]", (DATA / "words-1.tsv").read_bytes())]


class Column:
    def __init__(self, data, columns, games):
        self.name, head, words, text, self.id_data, *self.number_data = read_list(data)
        head, self.head = Bytes(head), []
        while head.rest():
            self.head.append(head.num())
        self.columns, self.sides = columns, 1 + self.head[0]
        self.slots = list(product(range(games), range(self.sides)))
        words, parts = Series(words), iter(read_text(text).split(b"\0"))
        self.templates = [None] + [WORDS[words.number(0)] or next(parts) for _ in range(self.head[1])]
        self.known = {}

    def key_in(self, other, game, side):
        if other and other.sides == 2:
            return other.ids[2 * game + side]
        return other and other.ids[game], side

    @cached_property
    def ids(self):
        _, templates, key, by_distance = self.head[:4]
        if not self.id_data:
            return [min(templates, 1)] * len(self.slots)
        series, ids, guesses, hits, newest = Series(self.id_data), [], {}, 0, 0
        for game, side in self.slots:
            own = self.key_in(self.columns[key - 2] if key >= 2 else None, game, side)
            guess = guesses.get(own) if key else None
            s = series.number(side if guess is None else 2 + 2 * hits + side)
            hits = hits if guess is None else 2 * (hits % 2) + (s == 0)
            newest += s == 2
            ids.append(guess if s == 0 else s - 1 if s == 1 or not by_distance else newest if s == 2 else ids[2 - s])
            guesses[own] = ids[-1]
        return ids

    def template(self, game, side=0):
        return self.templates[self.ids[game * self.sides + side]]

    def numbers(self, i):
        if i not in self.known:
            self.known[i] = list(self.read_numbers(i))
        return self.known[i]

    def read_numbers(self, i):
        base, key, other, category = self.head[4 + 4 * i :][:4]
        others = self.columns[(other - 1) // 3].numbers((other - 1) % 3) if other else [0] * len(self.slots)
        series, last, memory = Series(self.number_data[i]), 0, {}
        for (game, side), beside in zip(self.slots, others, strict=True):
            if sum(field.is_number for field in fields(self.template(game, side) or b"")) <= i:
                yield 0
                continue
            m = min(self.columns[category - 1].ids[game], 7) if category else 0
            own = self.key_in(self.columns[key - 1], game, side) if base == 4 else None
            is_known = base == 4 and own in memory
            plus = [0, last, -last * side, beside, memory.get(own, last)][base]
            last = plus + series.signed(4 * m + side + 2 * is_known)
            memory[own] = last + beside
            yield last


class Style:
    def __init__(self, data):
        first, second, third, self.kinds, self.width, *self.spelling = ((byte - 32) % 256 for byte in data)
        self.blank_lines = first // 4 % 4
        self.has_fen, _, has_returns, self.counts_from_one, self.lacks_numbers = (second >> i & 1 for i in range(5))
        *self.spaced, self.zeros, self.keeps_blanks, self.overflows = (third >> bit & 1 for bit in range(5))
        self.line_end = b"\r\n" if has_returns else b"\n"


# Moves

PIECE_CAPS, TARGET_CAPS = (2, 2, 8, 8), (3, 3, 24)


def read_widths():
    widths, by_context = iter(halves((DATA / "codes-1.bin").read_bytes())), {}
    for situations, caps in [(4, PIECE_CAPS), (12, TARGET_CAPS)]:
        for situation, *counts in product(range(situations), *(range(cap + 1) for cap in caps)):
            by_context[(situation, *counts)] = [next(widths) for _ in range(sum(counts))]
    return by_context


WIDTHS = read_widths()


def choose(bits, situation, classes, caps, mover):
    """The class and the square that the next bits name."""
    classes = [sorted(chess.SquareSet(squares), key=lambda at: at if mover else at ^ 56) for squares in classes]
    counts = [min(len(squares), cap) for squares, cap in zip(classes, caps, strict=True)]
    symbols = [(kind, place) for kind, size in enumerate(counts) for place in range(size)]
    code, length = 0, 0
    for width, (kind, place) in sorted(zip(WIDTHS[(situation, *counts)], symbols, strict=True)):
        code, length = code << (width - length) | bits.take(width - length), width
        if code == 0:
            more = len(classes[kind]) - caps[kind]
            return kind, classes[kind][
                place + (bits.take(more.bit_length()) if more > 0 and place + 1 == caps[kind] else 0)
            ]
        code -= 1
    raise ValueError("no code fits")


def union(masks):
    return int(chess.SquareSet(square for mask in masks for square in chess.SquareSet(mask)))


def read_moves(bits, board, plies):
    """Plays a game's moves, and gives each with its role, its marks, and whether it captures en passant."""
    last, left, took = None, None, False
    for ply in range(plies):
        mover, blocked = board.turn, board.copy(stack=False)
        ours, theirs, empty = board.occupied_co[mover], board.occupied_co[not mover], ~board.occupied
        if left is not None:
            blocked.occupied |= 1 << left
        passed, ahead = 0 if board.ep_square is None else 1 << board.ep_square, 8 if mover else -8
        by_pawns = union(board.attacks_mask(pawn) for pawn in board.pieces(chess.PAWN, not mover))
        takers = 0 if last is None else blocked.attackers_mask(mover, last)
        by_last = (
            0 if last is None or board.piece_type_at(last) in (chess.PAWN, chess.KING) else blocked.attacks_mask(last)
        )
        attacked = ours & ~board.pawns & (by_pawns | by_last | board.kings * board.is_check())
        pawns = board.pieces(chess.PAWN, mover)
        free = union(1 << at for at in pawns if empty >> (at + ahead) & 1 or board.attacks_mask(at) & (theirs | passed))
        classes = [takers, attacked, ours & ~board.pawns & ~attacked, free]
        kind, origin = choose(bits, 2 * took + board.is_check(), classes, PIECE_CAPS, mover)

        role, reach = board.piece_type_at(origin), board.attacks_mask(origin)
        captures, quiet = reach & theirs, reach & empty
        if role == chess.PAWN:
            captures, quiet = reach & (theirs | passed), 1 << (origin + ahead) & empty
            if quiet and chess.square_rank(origin) == (1 if mover else 6):
                quiet |= 1 << (origin + 2 * ahead) & empty
        if role == chess.KING:
            rooks = chess.SquareSet(board.clean_castling_rights() & ours)
            quiet |= union(1 << rook for rook in rooks if not chess.between(origin, rook) & board.occupied)
        if takers >> origin & 1:
            captures &= ~(1 << last)
        classes = [1 << last, 0, 0] if kind == 0 else [captures, quiet & by_pawns, quiet & ~by_pawns]
        kind, target = choose(bits, 2 * (role - 1) + (attacked >> origin & 1), classes, TARGET_CAPS, mover)
        promotes = role == chess.PAWN and chess.square_rank(target) in (0, 7)
        move = chess.Move(origin, target, chess.KNIGHT + bits.take(2) if promotes else None)

        took, castles = kind == 0, ours >> target & 1
        rivals = board.attackers_mask(mover, target) & board.pieces_mask(role, mover) & ~(1 << origin)
        rivals = 0 if role in (chess.PAWN, chess.KING) else rivals
        on_file, on_rank = rivals & chess.BB_FILES[origin % 8], rivals & chess.BB_RANKS[origin // 8]
        names_file = role == chess.PAWN and took or rivals and (not on_file or on_rank)
        en_passant = role == chess.PAWN and passed >> target & 1 and took
        board.push(move)
        check = 16 if ply == plies - 1 and board.is_checkmate() else 8 * board.is_check()
        last, left = (board.king(mover), None) if castles else (target, origin)
        yield move, None if castles else role, bool(names_file) + 2 * bool(on_file) + 4 * took + check, en_passant


def san(move, role, marks, style):
    check = "#" if marks & 16 else "+" if marks & 8 else ""
    if role is None:
        return "-".join("O0"[style.zeros] * (2 if move.to_square > move.from_square else 3)) + check
    shown = [letter for bit, letter in enumerate(chess.square_name(move.from_square) + "x") if marks >> bit & 1]
    promotion = "=" + chess.piece_symbol(move.promotion).upper() if move.promotion else ""
    letter = "" if role == chess.PAWN else chess.piece_symbol(role).upper()
    return letter + "".join(shown) + chess.square_name(move.to_square) + promotion + check


# Exceptions


def read_exceptions(series, kind):
    values, place = {}, -1
    for _ in range(series.number(3 * kind)):
        place += 1 + series.number(3 * kind + 1)
        values[place] = series.number(3 * kind + 2)
    return values


# Suffixes


def read_runs(series, suffixes):
    """The ID of each of a game's suffixes."""
    ids, c = [], 0
    while len(ids) < suffixes:
        own = series.number(2 * c)
        c = 1 + min(own, 23)
        s = series.number(2 * c + 1)
        ids += [own] * (s // 2 + 1 if s % 2 else suffixes - len(ids) - s // 2)
    return ids


class Numbers:
    def __init__(self, data):
        self.forecast, self.echoes, self.coarseness = data[0] % 8, data[0] // 8 % 2, data[0] // 16
        self.series, self.firsts, self.table = Series(data[2:]), [], {}
        self.link = data[1]

    def usual(self, pace, last):
        p, h = min(pace + 4, 2**17 - 1), self.coarseness // 2
        level = 2 * (p.bit_length() - 1) - 4 + (p >> (p.bit_length() - 2) & 1)
        return 12 + (level >> min(self.coarseness, 1)) * (6 >> h) + (min(last + 1, 32).bit_length() - 1 >> h)

    def of_game(self):
        """As many of the next game's numbers as are asked for."""
        f = self.series.number(0)
        first = self.firsts[f - 1] if f else self.series.signed(1)
        if f == 0 and len(self.firsts) < 64:
            self.firsts.append(first)
        yield first
        yield from self.clocks(first, f) if self.forecast == 4 else self.others(first)

    def clocks(self, first, f):
        clocks = [first, first + self.series.signed(2)]
        increment, paces, lasts, older, side = self.series.number(4 + min(f, 3)), [16, 16], [0, 0], 16, 0
        yield clocks[1]
        while True:
            s = self.series.number(self.usual((3 * paces[side] + older) // 4, lasts[side]))
            clocks[side] += increment + (1 - s if s else self.series.number(3))
            older, lasts[side] = paces[side], min(max(s - 1, 0), 2**20)
            paces[side] += 4 * lasts[side] - paces[side] // 4
            yield clocks[side]
            side = 1 - side

    def others(self, first):
        a, b, pace, last, hits = first, first, 16, 0, 0
        while True:
            place = (a * 65599 + b) * 0x9E3779B1 % 2**32 // 2**16
            is_echo = bool(self.echoes and place in self.table and self.series.number(8 + hits))
            if is_echo:
                number = self.table[place]
            else:
                read = self.series.number(self.usual(pace, last))
                number, last = unfold(read) + [0, b, a, -b][self.forecast], min(read, 2**20)
                pace += 4 * last - pace // 4
            self.table[place] = (number + 2**31) % 2**32 - 2**31
            a, b, hits = b, number, 2 * (hits % 2) + is_echo
            yield number


def less_spent(numbers, spent):
    sums = [0, 0]
    for number, time in zip(numbers, spent, strict=True):
        sums = [sums[1], sums[0] + time]
        yield number - sums[1]


def read_phrases(data):
    words, series = read_list(data)
    words, series = [None, *read_text(words).split(b" ")], Series(series)
    history, followers, recent, phrase = [], {}, [[], []], []
    guess, turn, first_turn, hits, newest, s = None, 0, 0, 0, 0, 0
    while True:
        s = series.number(
            hits + 8 * (not phrase) + 16 * (guess is None or guess >= len(history)) + 32 * (min(s.bit_length(), 8) // 2)
        )
        newest += s == 2
        if s < 4:
            word = history[guess] if s == 0 else series.number(160) if s == 3 else [0, newest][s - 1]
        else:
            word = recent[turn][s - 4]
        history.append(word)
        guess = guess + 1 if s == 0 else followers.get(word)
        followers[word], hits = len(history), 2 * (hits % 4) + (s == 0)
        if word:
            recent[turn] = [word, *(other for other in recent[turn] if other != word)][:1023]
            phrase.append(words[word])
            turn = 1 - turn
        else:
            guess = len(history) - 1 - len(phrase) + (len(phrase) > 1)
            turn = first_turn = first_turn ^ (len(phrase) > 1)
            yield b" ".join(phrase)
            phrase = []


# Spellings

KEYS = 896


def read_spellings(data):
    patterns, series = read_list(data)
    series, numbers = Series(series), [0]
    for _ in range(KEYS * series.number(0)):
        s = series.number(1 + (numbers[-1] > 0))
        numbers.append(s - 1 if s else numbers[-1])
    return read_text(patterns).split(b"\0"), numbers[1:]


# The text


def in_lines(text, style, exceptions, line_end):
    """In `text`, a blank of the kinds 1 to 5 is the byte of that number."""
    blanks = [blank for kind, blank in enumerate(b" \1\2\3\4\5") if style.kinds >> kind & 1]
    breaks, lines, start = [at for at, byte in enumerate(text) if byte in blanks], [], 0
    while start <= len(text):
        end, limit = len(text), start + style.width
        if len(lines) in exceptions:
            end = start + exceptions[len(lines)]
        elif style.width and limit < len(text):
            within = [] if style.overflows else [at for at in breaks if start <= at <= limit]
            end = within[-1] if within else next((at for at in breaks if at >= limit), end)
        lines.append(re.sub(rb"[\1-\5]", b" ", text[start:end]))
        start = end + 1
    return line_end.join(lines)


class Block:
    def __init__(self, data, games):
        streams, self.columns, self.bit = read_list(data), [], 0
        self.columns += [Column(column, self.columns, games) for column in read_list(streams[0])]
        self.named = {(column.name, column.sides): column for column in reversed(self.columns[5:])}
        self.moves, exceptions = streams[1], Series(streams[2])
        self.marks, self.lengths = ([read_exceptions(exceptions, kind) for _ in range(games)] for kind in (0, 1))
        if len(streams) > 9:
            self.other_patterns = [read_exceptions(exceptions, 2) for _ in range(games)]
            self.patterns, self.spellings = read_spellings(streams[9])
        self.templates, self.runs = read_text(streams[3]).split(b"\0"), Series(streams[4])
        self.string_lengths, self.strings = Series(streams[5]), Bytes(read_text(streams[6]))
        self.numbers = [Numbers(entry) for entry in read_list(streams[7])]
        self.phrases = [read_phrases(entry) for entry in read_list(streams[8])]

    def value(self, column, game, side, board):
        used = Counter()

        def spell(field):
            if field.is_number:
                used["numbers"] += 1
                return field.spell(column.numbers(used["numbers"] - 1)[game * column.sides + side]).encode()
            if field.letter == "c":
                return self.value(self.columns[field.series], game, 0, board)
            if field.letter == "f":
                write = board.fen if field.width == 1 else board.epd
                return write(en_passant="fen" if field.plus == 1 else "legal").encode()
            return self.value(self.named[b"", 2], game, "WB".index(field.letter), board)

        return fill(column.template(game, side), spell)

    def suffixes(self, plies):
        numbers = []
        for entry in self.numbers:
            numbers.append(entry.of_game())
            if entry.link:
                numbers[entry.link - 1], spent = tee(numbers[entry.link - 1])
                numbers[-1] = less_spent(numbers[-1], spent)

        def spell(field):
            if field.is_number:
                return field.spell(next(numbers[field.series])).encode()
            if field.letter == "p":
                return next(self.phrases[field.series])
            return self.strings.take(self.string_lengths.number(0))

        for own in read_runs(self.runs, plies + 1):
            template = self.templates[own // 2]
            yield fill(template, spell), template.startswith(b" "), own % 2

    def game(self, game):
        order, style, ending = (column.template(game) for column in self.columns[:3])
        style, (plies, more_bits) = Style(style), (column.numbers(0)[game] for column in self.columns[3:5])
        fen = self.value(self.named[b"FEN", 1], game, 0, None).decode() if style.has_fen else chess.STARTING_FEN
        board = chess.Board(fen, chess960=True)
        ply = 2 * (0 if style.counts_from_one else board.fullmove_number - 1) + (board.turn == chess.BLACK)
        moves = list(read_moves(Bits(self.moves, self.bit), board, plies))
        self.bit += 9 * plies // 2 + more_bits

        tags = []
        for column, side in ((self.columns[byte // 2], byte % 2) for byte in order):
            if column.template(game, side) is not None:
                name = ([b"White", b"Black"][side] if column.sides == 2 else b"") + column.name
                tags.append((name, self.value(column, game, side, board)))
        if style.spelling:
            return self.spelled(game, style, tags, ply % 2048, moves, ending)
        head = b"".join(b'[%b "%b"]%b' % (*tag, style.line_end) for tag in tags) + style.line_end * style.blank_lines

        is_broken = style.width or self.lengths[game]
        blank, text = [bytes([kind]) if is_broken else b" " for kind in range(6)], b""
        for place, (suffix, starts_with_blank, is_numbered) in enumerate(self.suffixes(plies)):
            text += blank[4] + suffix[1:] if starts_with_blank else suffix
            if place < plies:
                (move, role, marks, _), (number, side) = moves[place], divmod(ply + place, 2)
                text += blank[1 + 2 * side] if text else b""
                if is_numbered if side else not style.lacks_numbers:
                    text += b"%d" % (number + 1) + b"." * (1 + 2 * side) + blank[2] * style.spaced[side]
                text += san(move, role, self.marks[game].get(place, marks), style).encode()
        if not is_broken:
            return head + text + ending
        return head + self.wrapped(game, style, text, ending, b" " * style.keeps_blanks + style.line_end)

    def wrapped(self, game, style, text, ending, line_end):
        result = ending.rstrip(b" \t\n\f\r")
        lines = in_lines(text + re.sub(b"^ ", b"\5", result), style, self.lengths[game], line_end)
        return lines + ending[len(result) :]

    def spelled(self, game, style, tags, ply, moves, ending):
        items = count()

        def write(key, *fillings):
            number = self.other_patterns[game].get(next(items), self.spellings[KEYS * style.spelling[0] + key])
            return re.sub(rb"[\6-\10]", lambda blank: fillings[blank[0][0] - 6], self.patterns[number])

        line_end = write(0)
        head = b"".join(write(2 + min(place, 2), *tag) for place, tag in enumerate(tags)) + write(1)
        text = b""
        for place, (suffix, _, is_numbered) in enumerate(self.suffixes(len(moves))):
            text += re.sub(b"^ ", b"\4", suffix)
            if place < len(moves):
                (move, role, marks, en_passant), (number, side) = moves[place], divmod(ply + place, 2)
                after = {b"": 0, b"}": 1, b")": 2}.get(suffix[-1:], 3)
                text += write(32 + side * (1 + 2 * is_numbered) + 4 * after + 16 * (place == 0), b"%d" % (number + 1))
                if role is None:
                    kind = 6 + (move.to_square < move.from_square)
                else:
                    kind = 12 if en_passant else 6 + move.promotion if move.promotion else role - 1
                origin, target = (chess.square_name(at).encode() for at in (move.from_square, move.to_square))
                word = write(64 + 64 * kind + 2 * marks + side, origin[:1], origin[1:], target)
                text += word or san(move, role, marks, style).encode()
        return head + self.wrapped(game, style, text, ending, line_end)


def decode(archive):
    """The text of each block. docs/format.md has the frames."""
    archive = Bytes(archive)
    while (header := archive.take(18)).startswith(b"\x89PLP"):
        payload = Bytes(archive.take(int.from_bytes(header[6:10], "little")))
        archive.take(8)
        if header[5] in (0, 1):
            codec, order, _, _, _, games, _, _, _, checksum = (payload.num() for _ in range(10))
            if (header[4], codec, order) not in [(3, 5, 0), (4, 5, 0)]:
                sys.exit("a block is not of the columnar codec")
            utf16 = payload.num() if header[4] == 4 else 0
            data = payload.rest()
            text = b"".join(map(Block(data, games).game, range(games))) if games else read_text(data)
            if zlib.crc32(text) != checksum:
                sys.exit("a block's text does not have its checksum")
            if utf16:
                letters = "\ufeff" * (utf16 >> 2 & 1) + text.decode(errors="surrogatepass")
                text = letters.encode("utf-16-be" if utf16 & 2 else "utf-16-le", "surrogatepass")
            yield text


if __name__ == "__main__":
    sys.stdout.buffer.writelines(decode(Path(sys.argv[1]).read_bytes()))

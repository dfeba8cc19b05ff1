"""Kernels that add, move and drop rows.

None of them allocates. One that meets a missing or a full table stops before it changes anything more and says how
far it came; Python makes room and calls it again.
"""

from talos.ecs.jit.kernel import kernel
from talos.ecs.layout import (
    LAST_GENERATION,
    RUN,
    SLOT_BITS,
    SLOT_MASK,
    WORD,
    Col,
    Command,
    Head,
    Link,
    Mention,
    Op,
    Root,
    Slot,
)
from talos.ecs.memory import copy_bytes, words


def place_of(root: int, handle: int) -> int:
    """Return where an entity is, as `table << SLOT_BITS | row`, or -1 if it is not alive."""
    slot = handle & SLOT_MASK
    if handle <= 0 or slot >= words(root)[Root.SLOT_COUNT]:
        return -1
    entry = words(words(root)[Root.SLOTS] + slot * Slot.SIZE * WORD)
    return entry[Slot.PLACE] if entry[Slot.HANDLE] == handle else -1


def table_at(root: int, place: int) -> int:
    """Return the address of the table that a place is in."""
    return words(words(root)[Root.TABLES])[place >> SLOT_BITS]  # type: ignore[no-any-return]


def link_of(table: int, component: int, word: int) -> int:
    """Return one word of what a table knows of a component."""
    return words(words(table)[Head.LINKS])[component * Link.SIZE + word]  # type: ignore[no-any-return]


def _reshaped(root: int, table: int) -> None:
    words(root)[Root.STRUCTURE] += 1
    words(table)[Head.VERSION] = words(root)[Root.STRUCTURE]
    words(table)[Head.SHAPED] = words(root)[Root.CLOCK]


def _fill(column: int, row: int, count: int) -> None:
    """Give `count` rows a column's staged value, doubling the filled part each time."""
    staged, size = words(column)[Col.STAGED], words(column)[Col.BYTES]
    if staged:
        start = words(column)[Col.CELLS] + row * size
        copy_bytes(start, staged, size)
        done = 1
        while done < count:
            copy_bytes(start + done * size, start, min(done, count - done, RUN) * size)
            done += min(done, count - done, RUN)


def _append(table: int, count: int) -> int:
    """Add rows that hold the staged values, and return the first."""
    head = words(table)
    row: int = head[Head.COUNT]
    for index in range(head[Head.COLUMNS]):
        _fill(table + (Head.SIZE + index * Col.SIZE) * WORD, row, count)
    head[Head.COUNT] += count
    return row


def spawn(root: int, table: int, count: int) -> int:
    """Spawn `count` entities with the staged values. Return the last one's handle, or 0 if there is no room."""
    world, head = words(root), words(table)
    if head[Head.COUNT] + count > head[Head.ROOM]:
        return 0
    if world[Root.SLOT_COUNT] + count - world[Root.FREE_COUNT] > world[Root.SLOT_ROOM]:
        return 0
    first = _append(table, count)
    slots, serials, handles = words(world[Root.SLOTS]), words(world[Root.SERIALS]), words(head[Head.HANDLES])
    free, used, spawned = world[Root.FREE_COUNT], world[Root.SLOT_COUNT], world[Root.SPAWNED]
    place, handle = head[Head.INDEX] << SLOT_BITS, 0
    for row in range(first, first + count):
        if free:
            free -= 1
            handle = -slots[words(world[Root.FREE])[free] * Slot.SIZE + Slot.HANDLE]
        else:
            handle = 1 << SLOT_BITS | used
            used += 1
        slot = handle & SLOT_MASK
        spawned += 1
        slots[slot * Slot.SIZE + Slot.HANDLE] = handles[row] = handle
        slots[slot * Slot.SIZE + Slot.PLACE] = place | row
        serials[slot] = spawned
    world[Root.FREE_COUNT], world[Root.SLOT_COUNT], world[Root.SPAWNED] = free, used, spawned
    world[Root.ALIVE] += count
    _reshaped(root, table)
    return handle


def _carry(source: int, target: int, rows: int, count: int, last: int, size: int) -> None:
    """Move cells out of a column to `target`, if there is one, and fill each gap with the column's last cell."""
    for index in range(count):
        cell = source + words(rows)[index] * size
        if target:
            copy_bytes(target + index * size, cell, size)
        copy_bytes(cell, source + (last - index) * size, size)


def _carry_objects(source: int, target: int, rows: int, count: int, last: int) -> None:
    """As `_carry`, by swapping, which keeps every object's reference count right."""
    cells = words(source)
    for index in range(count):
        row = words(rows)[index]
        leaving = cells[row]
        if target:
            leaving, words(target)[index] = words(target)[index], leaving
        cells[row] = cells[last - index]
        cells[last - index] = leaving


def _carry_column(column: int, target: int, rows: int, count: int, last: int) -> None:
    source, size = words(column)[Col.CELLS], words(column)[Col.BYTES]
    # With a constant size, a copy is an instruction or two and not a call.
    if not words(column)[Col.STAGED]:
        _carry_objects(source, target, rows, count, last)
    elif size == 12:
        _carry(source, target, rows, count, last, 12)
    elif size == 4:
        _carry(source, target, rows, count, last, 4)
    elif size == 8:
        _carry(source, target, rows, count, last, 8)
    elif size == 16:
        _carry(source, target, rows, count, last, 16)
    else:
        _carry(source, target, rows, count, last, size)


def _unlist(root: int, source: int, target: int, handles: int, most: int) -> int:
    """Re-home the leading handles that are in `source`, noting their rows. Return how many there were."""
    world, head = words(root), words(source)
    slots, listed, rows = words(world[Root.SLOTS]), words(head[Head.HANDLES]), words(root + Root.ROWS * WORD)
    last, here, count = head[Head.COUNT] - 1, head[Head.INDEX], 0
    while count < most:
        handle = words(handles)[count]
        place = place_of(root, handle)
        if place >> SLOT_BITS != here:
            break
        rows[count] = place & SLOT_MASK
        filler = listed[last - count]
        listed[place & SLOT_MASK] = filler
        slots[(filler & SLOT_MASK) * Slot.SIZE + Slot.PLACE] = place
        slot = handle & SLOT_MASK
        if target:
            row = words(target)[Head.COUNT] + count
            words(words(target)[Head.HANDLES])[row] = handle
            slots[slot * Slot.SIZE + Slot.PLACE] = words(target)[Head.INDEX] << SLOT_BITS | row
        elif handle >> SLOT_BITS < LAST_GENERATION:
            slots[slot * Slot.SIZE + Slot.HANDLE] = -(handle + (1 << SLOT_BITS))
            words(world[Root.FREE])[world[Root.FREE_COUNT]] = slot
            world[Root.FREE_COUNT] += 1
        else:
            slots[slot * Slot.SIZE + Slot.HANDLE] = 0  # out of generations: the slot is never used again
        count += 1
    return count


def _transfer(root: int, source: int, target: int, component: int, handles: int, most: int) -> int:
    """Move a run of entities from one table to another, or out of the world, column by column."""
    head = words(source)
    count = _unlist(root, source, target, handles, most)
    row = words(target)[Head.COUNT] if target else 0
    for index in range(head[Head.COLUMNS]):
        column = source + (Head.SIZE + index * Col.SIZE) * WORD
        cells = link_of(target, words(column)[Col.COMPONENT], Link.COLUMNS) if target else 0
        if cells:
            cells = words(cells)[words(column)[Col.FIELD] * Col.SIZE + Col.CELLS] + row * words(column)[Col.BYTES]
        _carry_column(column, cells, root + Root.ROWS * WORD, count, head[Head.COUNT] - 1)
    head[Head.REACH] = max(head[Head.REACH], head[Head.COUNT])
    head[Head.COUNT] -= count
    words(root)[Root.ORPHANS] |= head[Head.OBJECTS]
    _reshaped(root, source)
    if target:
        _assign(root, target, component, row, count)
        words(target)[Head.COUNT] += count
        _reshaped(root, target)
    else:
        words(root)[Root.ALIVE] -= count
    return count


def _assign(root: int, table: int, component: int, row: int, count: int) -> None:
    """Give rows the staged value of a component, if the table has it."""
    column = link_of(table, component, Link.COLUMNS)
    end = table + (Head.SIZE + words(table)[Head.COLUMNS] * Col.SIZE) * WORD
    while 0 < column < end and words(column)[Col.COMPONENT] == component:
        _fill(column, row, count)
        words(column)[Col.WRITTEN] = words(root)[Root.CLOCK]
        column += Col.SIZE * WORD


def change(root: int, op: int, component: int, handles: int, count: int) -> int:
    """Despawn, add or remove for each of `count` handles, passing over dead ones. Return how many are done."""
    done = 0
    while done < count:
        place = place_of(root, words(handles)[done])
        if place < 0:
            done += 1
            continue
        source, target, most = table_at(root, place), 0, min(count - done, RUN)
        if op != Op.DESPAWN:
            if (link_of(source, component, Link.COLUMNS) != 0) == (op == Op.ADD):
                _assign(root, source, component, place & SLOT_MASK, 1)
                done += 1
                continue
            target = link_of(source, component, Link.OTHER)
            most = min(most, words(target)[Head.ROOM] - words(target)[Head.COUNT]) if target else 0
            if not most:
                break
        done += _transfer(root, source, target, component, handles + done * WORD, most)
    return done


def _stage(part: int, mentions: int) -> int:
    """Stage the values of a command's part, and return the address of its `Mention`."""
    mention: int = mentions + words(part)[0] * Mention.SIZE * WORD
    copy_bytes(words(mention)[Mention.STAGED], part + WORD, words(mention)[Mention.BYTES])
    return mention


def _spawn_command(root: int, command: int, mentions: int) -> bool:
    table, part = table_at(root, 0), command + Command.SIZE * WORD
    for _ in range(words(command)[Command.PARTS]):
        mention = words(_stage(part, mentions))
        table = link_of(table, mention[Mention.COMPONENT], Link.OTHER)
        if not table or mention[Mention.OBJECTS]:
            return False
        part += WORD + -(-mention[Mention.BYTES] // WORD) * WORD
    return spawn(root, table, 1) != 0


def _obey(root: int, command: int, mentions: int) -> bool:
    op, part, component = words(command)[Command.OP], command + Command.SIZE * WORD, 0
    if op == Op.SPAWN:
        return _spawn_command(root, command, mentions)
    if op == Op.REMOVE:
        component = words(mentions)[words(part)[0] * Mention.SIZE + Mention.COMPONENT]
    elif op != Op.DESPAWN:
        mention = words(_stage(part, mentions))
        component = mention[Mention.COMPONENT]
        if mention[Mention.OBJECTS]:
            return False
    if op != Op.EMIT:
        return change(root, op, component, command + Command.HANDLE * WORD, 1) == 1
    channel = words(component)
    if channel[Head.COUNT] == channel[Head.ROOM]:
        return False
    words(channel[Head.HANDLES])[_append(component, 1)] = words(command)[Command.HANDLE]
    return True


def obey(root: int, start: int, end: int, mentions: int) -> int:
    """Carry out commands in order. Return the address of the first that Python must see to, or `end`."""
    while start < end and _obey(root, start, mentions):
        start += words(start)[Command.BYTES]
    return start


@kernel("i8(i8, i8, i8, i8, i8)")
def restructure(root: int, op: int, subject: int, address: int, count: int) -> int:
    """Do one of the above. They share an entry because they share their code, which then compiles once."""
    if op == Op.SPAWN:
        return spawn(root, subject, count)
    if op == Op.OBEY:
        return obey(root, address, address + count, subject)
    if op == Op.LOCATE:
        return place_of(root, address)
    if op == Op.VERIFY:
        living = 0
        while living < count and place_of(root, words(address)[living]) >= 0:
            living += 1
        return living
    return change(root, op, subject, address, count)

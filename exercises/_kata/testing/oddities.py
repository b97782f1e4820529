"""Plain words for the odd-looking source text that some test inputs are made of."""

# A piece of source text, and what it means.
PHRASES = {
    "10**5000": "10**5000 is an int so long that str() and repr() refuse to write it.",
    "10**400": "10**400 is an int too large to become a float.",
    "'.strip()": "strip() builds a new string: equal to the other one, but not the same object.",
    r"\u3000": r"\u3000 is a wide space, which strip() removes like any other whitespace.",
    r"\n'": r"\n is a line break, which counts as whitespace.",
    ": b'": "b'...' is bytes, not a str.",
    "[b'": "b'...' is bytes, not a str.",
    "} | {": "x | y is a dict with the keys of both x and y.",
    "iter(": "iter(...) is an iterator: it gives each item once, and is then empty.",
    "StrSubclass(": "StrSubclass(...) looks like a str, but its type is a subclass of str.",
    "UnhashableStr(": "UnhashableStr(...) is of a subclass of str, and a set or dict refuses it.",
    "ListSubclass(": "ListSubclass(...) looks like a list, but its type is a subclass of list.",
    "TupleSubclass(": "TupleSubclass(...) looks like a tuple, but is of a subclass of tuple.",
    "SetSubclass(": "SetSubclass(...) looks like a set, but its type is a subclass of set.",
    "WithListKey(": "WithListKey(...) is a Mapping with these keys and one more: an empty list.",
    "IntEnum(": "IntEnum(...).LOW equals 1, but its type is a subclass of int.",
    "MappingProxyType(": "MappingProxyType(d) is a read-only view of d: a Mapping, but not a dict.",
    "defaultdict(": "A defaultdict adds a missing key when you read it with [].",
    "ChainMap(": "A ChainMap is a Mapping that looks up each key in the dicts that it was given.",
    "inner := ": "`inner := ...` names that dict, so that the caller can change it later.",
    "]] * 2": "[x] * 2 is a list that holds the same object twice.",
    "d.update(me=d)": "The lambda builds a dict that contains itself, under the key 'me'.",
    "inner.append((inner,))": "The lambda builds a list that contains itself, inside a tuple.",
}


def comments_on(source: str) -> list[str]:
    """Python comments that explain the source text, so that both can be pasted together."""
    phrases = [phrase for piece, phrase in PHRASES.items() if piece in source]
    return [f"# {phrase}" for phrase in dict.fromkeys(phrases)]

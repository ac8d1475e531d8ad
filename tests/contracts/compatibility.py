"""What a new schema breaks for a client that was written against an old one."""

_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def breaks(old, new, *, sent_by_client):
    """A list of sentences, empty if the change is compatible."""
    return list(_Comparison(old, new, sent_by_client).of(old, new, "$"))


class _Comparison:
    def __init__(self, old_root, new_root, sent_by_client):
        self.old_root, self.new_root, self.is_input = old_root, new_root, sent_by_client

    def of(self, old, new, path):
        if self.is_input and "default" in old and old["default"] != new.get("default"):
            yield f"{path}: its default changed"
        olds, news = _members(old, self.old_root), _members(new, self.new_root)
        if "anything" in news and self.is_input:
            return
        for name, member in olds.items():
            widened = news.get("number") if name == "integer" and self.is_input else None
            if match := news.get(name, widened):
                yield from self._member(member, match, path if len(olds) == 1 else f"{path}<{name}>")
            else:
                yield f"{path}: {name} is gone"
        if not self.is_input and "anything" not in olds:
            known = {member.get("type") for member in olds.values()}
            yield from (f"{path}: may now be {name}" for name, each in news.items() if each.get("type") not in known)

    def _member(self, old, new, path):
        if (allowed := _values(new)) is not None:
            before = _values(old)
            if before is None or before - allowed:
                yield f"{path}: its values are narrowed"
        if old.get("format") != new.get("format"):
            yield f"{path}: its format changed"
        if self.is_input:
            yield from _tightened(old, new, path)
        fields, was, now = new.get("properties", {}), set(old.get("required", ())), set(new.get("required", ()))
        for name, field in old.get("properties", {}).items():
            yield from self.of(field, fields[name], f"{path}.{name}") if name in fields else [f"{path}.{name} is gone"]
        if self.is_input:
            yield from (f"{path}.{name} is now required" for name in now - was)
        else:
            yield from (f"{path}.{name} may now be absent" for name in was - now if name in fields)
        if "items" in old or "items" in new:
            yield from self.of(old.get("items", {}), new.get("items", {}), f"{path}[]")


def _members(schema, root):
    """A union's members, each under what tells it from the others."""
    if "$ref" in schema:
        return _members(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return {name: each for member in schema["anyOf"] for name, each in _members(member, root).items()}
    fields = schema.get("properties", {})
    tag = fields.get("type", {}).get("const") or fields.get("kind", {}).get("const")
    return {tag or schema.get("type", "anything"): schema}


def _values(schema):
    return {schema["const"]} if "const" in schema else set(schema["enum"]) if "enum" in schema else None


def _tightened(old, new, path):
    for bound in (*_LOWER, *_UPPER):
        sign = 1 if bound in _LOWER else -1
        if bound in new and (bound not in old or sign * new[bound] > sign * old[bound]):
            yield f"{path}: {bound} is tighter"
    if new.get("pattern") not in (None, old.get("pattern")):
        yield f"{path}: its pattern changed"
    if new.get("additionalProperties") is False and old.get("additionalProperties") is not False:
        yield f"{path}: other fields are now refused"

"""`token`."""

import datetime as dt

import click

from studybus.contracts import access
from studybus.contracts.records import is_id
from studybus.errors import NotFound
from studybus_services.cli.invocation import Invocation, invoked


@click.group()
@invoked
def token(call: Invocation) -> None:
    """Sign-in tokens for the web page and the HTTP API, used where STUDYBUS_AUTH=token."""


@token.command()
@click.option("--label", default="", help="What it is for, such as 'phone'.")
@click.option("--days", type=click.IntRange(1, 3650), help="How long it lasts. [default: until revoked]")
@invoked
async def create(call: Invocation, label: str, days: int | None) -> None:
    """Make a token for the learner, and print it this once."""
    secret = access.new_secret()
    label = " ".join(label.encode(errors="replace").decode().split())[:200]
    async with call.connect() as bus:
        made = await bus.call(
            access.CREATE_TOKEN, access.NewToken(digest=access.digest_of(secret), label=label, days=days)
        )
    call.show(made.model_dump() | {"token": secret}, secret)
    if not call.json:
        call.note(f"Token {made.id} signs in as {made.learner}. Copy it now: only its hash is kept.")


@token.command(name="list")
@invoked
async def list_tokens(call: Invocation) -> None:
    """List every learner's tokens; with --learner, only theirs."""
    async with call.connect() as bus:
        tokens = (await bus.call(access.LIST_TOKENS, access.TokenQuery(every_learner=not call.learner_named))).tokens
    lines = [f"{each.id}  {each.learner:16} {_standing(each):20} {each.label}".rstrip() for each in tokens]
    call.show(tokens, "\n".join(lines) or "There are no tokens. Make one with `studybus token create --learner NAME`.")


@token.command()
@click.argument("id")
@invoked
async def revoke(call: Invocation, id: str) -> None:
    """Revoke the token that `token list` shows as ID."""
    if not is_id(id):
        raise NotFound("There is no such token. `studybus token list` shows their ids.")
    async with call.connect() as bus:
        revoked = await bus.call(access.REVOKE_TOKEN, access.Revocation(id=id, every_learner=not call.learner_named))
    call.show(revoked, f"Revoked token {revoked.id} of {revoked.learner}.")


def _standing(each: access.Token) -> str:
    if each.revoked:
        return "revoked"
    if each.expires is None:
        return "does not expire"
    return "expired" if each.expires <= dt.datetime.now(dt.UTC) else f"until {each.expires:%Y-%m-%d}"

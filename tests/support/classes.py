"""A class in the library of a `Harness`."""

from studybus.contracts.classes import CREATE_CLASS, JOIN_CLASS, Class, Joining, NewClass


async def create(harness, name="Sea", teacher="teacher") -> Class:
    return await harness.call(CREATE_CLASS, teacher, NewClass(name=name))


async def join(harness, taught, *learners) -> Class:
    """The class as the last of them has it."""
    return [await harness.call(JOIN_CLASS, learner, Joining(code=taught.code)) for learner in learners][-1]

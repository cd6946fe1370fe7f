"""Statements whose SQL is written once, for the path that every live review takes.

The ORM spends about five times as long building a small statement as the database spends on it,
and a review makes some eighty. Anywhere else, use the ORM as usual.
"""

from collections.abc import Callable
from copy import copy
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Func, IntegerField, Model, QuerySet, Value

P = ParamSpec("P")
Row = TypeVar("Row")


def compiled(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Makes a function that builds a queryset return its rows. The body runs only once.

    So whatever varies, the time included, must be an argument: positional, a plain value that is
    never None, and used only to the right of a lookup. Nothing is prefetched.
    """
    statement: _Statement | None = None

    @wraps(build)
    def rows(*args: P.args, **_: P.kwargs) -> list[Row]:
        nonlocal statement
        if statement is None:
            parameters: Any = [_Parameter(value, place) for place, value in enumerate(args)]
            statement = _Statement(build(*parameters))  # type: ignore[call-arg]
        return statement.rows(args)

    return rows


def count_of(queryset: QuerySet[Any]) -> QuerySet[Any, int]:
    """`count()`, as a queryset of one row."""
    count = Func("pk", function="COUNT", output_field=IntegerField())
    return queryset.order_by().values_list(count, flat=True)


def insert(row: Model) -> None:
    """A new row, with no signals. An id that the database gives it is not read back."""
    _write(row, *_insertion(type(row)))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: Model, *names: str) -> None:
    """`save(update_fields=names)`, with no signals, for a row that is locked."""
    _write(row, *_change(type(row), names))


def _write(row: Model, sql: str, fields: list[Any]) -> None:
    connection, new = connections[DEFAULT_DB_ALIAS], row._state.adding
    values = [field.get_db_prep_save(field.pre_save(row, new), connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(sql, values)


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = ", ".join("%s" for _ in fields)
    return f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({marks})', fields


@cache
def _change(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    meta = model._meta
    fields: list[Any] = [meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s'
    return sql, [*fields, meta.pk]


class _Parameter(Value):
    """Stands for an argument, and takes its type from the first value that it had."""

    def __init__(self, value: object, place: int) -> None:
        super().__init__(value)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Statement:
    """Django still runs the query and makes the rows, but from a compiler that has finished."""

    def __init__(self, queryset: Any) -> None:
        self._queryset = queryset
        self._compiler = compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._params = compiler.as_sql()
        converters = compiler.get_converters([column for column, _, _ in compiler.select])
        compiler.get_converters = lambda _: converters

    def rows(self, args: tuple[Any, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        params = [
            param.output_field.get_db_prep_value(args[param.place], connection)
            if isinstance(param, _Parameter)
            else param
            for param in self._params
        ]
        compiler = copy(self._compiler)
        compiler.connection, compiler.as_sql = connection, lambda: (self._sql, params)
        return list(self._queryset._iterable_class(_Ready(compiler)))


class _Ready:
    """All that Django's row makers ask of a queryset and of its query."""

    db = DEFAULT_DB_ALIAS

    def __init__(self, compiler: Any) -> None:
        self._compiler = compiler
        self._known_related_objects: dict[Any, Any] = {}

    @property
    def query(self) -> "_Ready":
        return self

    def get_compiler(self, using: str) -> Any:
        return self._compiler

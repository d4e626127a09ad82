"""A worker records how many processes its machine has ended for lack of memory."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("workers", sa.Column("boot_id", sa.String))
    op.add_column("workers", sa.Column("kills", sa.BigInteger))

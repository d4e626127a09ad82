"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "corpora",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("workspace", sa.LargeBinary(), nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("author_count", sa.Integer(), nullable=False),
        sa.Column("texts", sa.Integer(), nullable=False),
        sa.Column("words", sa.BigInteger(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("changed", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("workspace", "name", name="corpora_by_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "models",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("corpus_number", NUMBER, nullable=False),
        sa.Column("reference_number", NUMBER),
        sa.Column("manifest", sa.Text()),
        sa.Column("trainings", sa.Integer(), nullable=False),
        sa.Column("worker", sa.String()),
        sa.Column("lease_until", sa.Double()),
        sa.Column("stage", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("workspace", sa.LargeBinary(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("sha256", name="tokens_by_hash"),
    )
    op.create_table(
        "workers",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("lease_until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "jobs",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("workspace", sa.LargeBinary(), nullable=False),
        sa.Column("parent_number", NUMBER),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("corpus", sa.LargeBinary()),
        sa.Column("corpus_number", NUMBER),
        sa.Column("corpus_revision", sa.Integer()),
        sa.Column("reference", sa.LargeBinary()),
        sa.Column("reference_number", NUMBER),
        sa.Column("reference_revision", sa.Integer()),
        sa.Column("model_key", sa.String()),
        sa.Column("known_texts_erased", sa.Boolean(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("error", sa.LargeBinary()),
        sa.Column("texts", sa.Integer(), nullable=False),
        sa.Column("title", sa.LargeBinary()),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("done", sa.Integer(), nullable=False),
        sa.Column("lost_chunks", sa.Integer(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("idempotency_key", sa.String()),
        sa.Column("fingerprint", sa.String()),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("started", sa.Double()),
        sa.Column("finished", sa.Double()),
        sa.ForeignKeyConstraint(["corpus_number"], ["corpora.number"], ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["parent_number"], ["jobs.number"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["reference_number"], ["corpora.number"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id", name="jobs_by_id"),
        sa.UniqueConstraint("workspace", "idempotency_key", name="jobs_by_idempotency_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_corpus", "jobs", ["corpus_number"])
    op.create_index("jobs_by_parent", "jobs", ["parent_number"])
    op.create_index("jobs_by_reference", "jobs", ["reference_number"])
    op.create_index("jobs_by_status", "jobs", ["status", "workspace"])
    op.create_table(
        "known_texts",
        sa.Column("corpus_number", NUMBER, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("id", sa.LargeBinary(), nullable=False),
        sa.Column("author", sa.LargeBinary(), nullable=False),
        sa.Column("work", sa.LargeBinary()),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("characters", sa.Integer(), nullable=False),
        sa.Column("text", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_number"], ["corpora.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("corpus_number", "key"),
    )
    op.create_table(
        "chunks",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("job_number", NUMBER, nullable=False),
        sa.Column("job_size", sa.Integer(), nullable=False),
        sa.Column("model_key", sa.String()),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("worker", sa.String()),
        sa.Column("lease_until", sa.Double()),
        sa.ForeignKeyConstraint(["job_number"], ["jobs.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number"),
        sqlite_autoincrement=True,
    )
    op.create_index("chunks_by_job", "chunks", ["job_number"])
    op.create_index("chunks_in_turn", "chunks", ["job_size", "number"])
    op.create_table(
        "questioned_texts",
        sa.Column("job_number", NUMBER, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("id", sa.LargeBinary(), nullable=False),
        sa.Column("author", sa.LargeBinary()),
        sa.Column("unreadable", sa.LargeBinary()),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("text", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job_number"], ["jobs.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_number", "position"),
    )
    op.create_table(
        "results",
        sa.Column("job_number", NUMBER, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("id", sa.LargeBinary()),
        sa.Column("verdict", sa.LargeBinary()),
        sa.Column("author", sa.LargeBinary()),
        sa.Column("confidence", sa.Double()),
        sa.Column("false_alarm_rate", sa.Double()),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("evidence", sa.Text()),
        sa.ForeignKeyConstraint(["job_number"], ["jobs.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_number", "position"),
    )
    op.create_index("results_by_id", "results", ["job_number", "id", "position"])
    op.create_index(
        "results_overview", "results", ["job_number", "position", "verdict", "author", "confidence", "false_alarm_rate"]
    )

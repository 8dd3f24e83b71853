"""Tables for bank."""

import sqlalchemy as sa
from alembic import op

revision = "bank"
down_revision = "classes"


def upgrade() -> None:
    op.create_table(
        "published_questions",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["instructors.id"], name=op.f("fk_published_questions_owner_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_published_questions")),
    )
    with op.batch_alter_table("published_questions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_published_questions_owner_id"), ["owner_id"], unique=False)

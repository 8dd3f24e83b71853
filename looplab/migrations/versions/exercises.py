"""Tables for exercises."""

import sqlalchemy as sa
from alembic import op

revision = "exercises"
down_revision = "bank"


def upgrade() -> None:
    op.create_table(
        "exercise_reveals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("learner_id", sa.Integer(), nullable=False),
        sa.Column("exercise_id", sa.String(), nullable=False),
        sa.Column("hint", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learners.id"], name=op.f("fk_exercise_reveals_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exercise_reveals")),
    )
    with op.batch_alter_table("exercise_reveals", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_exercise_reveals_learner_id"), ["learner_id"], unique=False)

    op.create_table(
        "exercise_submissions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("learner_id", sa.Integer(), nullable=False),
        sa.Column("exercise_id", sa.String(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=False),
        sa.Column("saw_solution", sa.Boolean(), nullable=False),
        sa.Column("score", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("requirements", sa.JSON(), nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("packed_report", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["learner_id"], ["learners.id"], name=op.f("fk_exercise_submissions_learner_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exercise_submissions")),
    )
    with op.batch_alter_table("exercise_submissions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_exercise_submissions_learner_id"), ["learner_id"], unique=False)

    op.create_table(
        "submission_findings",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("rule", sa.String(), nullable=False),
        sa.Column("severity", sa.String(), nullable=False),
        sa.Column("own_mistake", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["exercise_submissions.id"],
            name=op.f("fk_submission_findings_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", "rule", name=op.f("pk_submission_findings")),
    )

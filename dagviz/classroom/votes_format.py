"""The tables of a votes file. Each script leads to the next version of the format, from an empty file on."""

MIGRATIONS = (
    """
CREATE TABLE room (class INTEGER NOT NULL, round INTEGER);
INSERT INTO room VALUES (1, NULL);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, class INTEGER NOT NULL, lesson TEXT NOT NULL,
    entry TEXT NOT NULL, asked TEXT NOT NULL, phase TEXT NOT NULL
);
CREATE TABLE votes (round INTEGER, voter TEXT, answer TEXT NOT NULL, PRIMARY KEY (round, voter))
    WITHOUT ROWID;
CREATE INDEX votes_by_voter ON votes (voter);
CREATE TABLE experiments (voter TEXT, target INTEGER, round INTEGER NOT NULL, UNIQUE (voter, target));
CREATE TABLE revealed (lesson TEXT PRIMARY KEY);
""",
    """
CREATE TABLE browser_course (draft TEXT NOT NULL, beside TEXT NOT NULL, in_use INTEGER NOT NULL);
ALTER TABLE rounds ADD COLUMN corrected INTEGER NOT NULL DEFAULT 0;
ALTER TABLE votes ADD COLUMN evidence TEXT NOT NULL DEFAULT '';
-- Format 1 does not say whether a round's experiments came before its vote, and its tallies counted them all.
UPDATE votes SET evidence = coalesce(
    (SELECT group_concat(target, ' ') FROM experiments AS run
        WHERE run.voter = votes.voter AND run.round <= votes.round),
    ''
);
-- It noted a reveal only in the round that was up, and Reveal all only in the table of that name.
UPDATE rounds SET phase = 'revealed' WHERE id IS NOT (SELECT round FROM room) AND (
    (class, lesson) IN (SELECT class, lesson FROM rounds WHERE phase = 'revealed')
    OR (class, lesson) IN (SELECT room.class, revealed.lesson FROM room, revealed)
);
""",
)

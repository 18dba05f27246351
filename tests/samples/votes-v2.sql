BEGIN TRANSACTION;
CREATE TABLE browser_course (draft TEXT NOT NULL, beside TEXT NOT NULL, in_use INTEGER NOT NULL);
INSERT INTO "browser_course" VALUES('{"format": "dagviz course", "version": 1, "title": "Causes on a farm", "self_study": false, "lesson": [{"id": "wet-grass", "title": "Wet grass", "background": "Rain and the sprinkler both wet the grass, a **collider**. We ask about $\\rho_{RS \\mid G}$.", "question": "On {n} days with equally wet grass, how do *rain* and the *sprinkler* go together?", "choices": {"a": "Not at all", "b": "More rain, less sprinkler", "c": "Positively: $\\rho > 0$"}, "answer": "a", "explanation": "Alone their correlation is {correlation rain sprinkler}. Given the grass it is **{correlation rain sprinkler \"wet grass\"}**.\n\nOne cause explains the other away.", "further": "Click wet grass to release it.", "page": "paths", "nodes": [{"name": "rain", "noise_variance": 1.0, "position": [0.0, 0.0], "roles": ["exposure"]}, {"name": "sprinkler", "noise_variance": 1.0, "position": [1.0, 0.0]}, {"name": "wet grass", "noise_variance": 1.0, "position": [0.5, 1.0]}], "edges": [["rain", "wet grass", 2.0], ["sprinkler", "wet grass", 2.0]], "n": 500, "settings": {"paths.first": 0, "paths.given": [2], "paths.second": 1}}, {"id": "harvest", "title": "What drives the harvest?", "exercise": "find-graph", "explanation": "Soil comes first, as any farmer knows.", "seed": 3141592653, "n": 2000, "experiments": 1, "nodes": ["soil", "roots", "crop", "weather"], "edges": [["soil", "roots", 0.8713], ["roots", "crop", 0.7359], ["weather", "crop", -0.9127]]}], "selected": ""}','f7ed654888dda42092630e2086e9b30cdb27d758563fc19ab7c9c1eaae62939e',1);
CREATE TABLE experiments (voter TEXT, target INTEGER, round INTEGER NOT NULL, UNIQUE (voter, target));
INSERT INTO "experiments" VALUES('b7e42b17697ae8dda61b2eddb754ec24',2,2);
INSERT INTO "experiments" VALUES('f28da673265bcd3f5d8b75b06b3661d7',2,2);
CREATE TABLE revealed (lesson TEXT PRIMARY KEY);
INSERT INTO "revealed" VALUES('ddbb6d7302fe421a55549820d9aa03c2977513cf7ba9b2ff2d3124e719173c56');
CREATE TABLE room (class INTEGER NOT NULL, round INTEGER);
INSERT INTO "room" VALUES(1,2);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, class INTEGER NOT NULL, lesson TEXT NOT NULL,
    entry TEXT NOT NULL, asked TEXT NOT NULL, phase TEXT NOT NULL
, corrected INTEGER NOT NULL DEFAULT 0);
INSERT INTO "rounds" VALUES(1,'ae10bf088a3e079e',1,'ddbb6d7302fe421a55549820d9aa03c2977513cf7ba9b2ff2d3124e719173c56','{"id": "wet-grass", "title": "Wet grass", "background": "Rain and the sprinkler both wet the grass, a **collider**. We ask about $\\rho_{RS \\mid G}$.", "question": "On {n} days with equally wet grass, how do *rain* and the *sprinkler* go together?", "choices": {"a": "Not at all", "b": "More rain, less sprinkler", "c": "Positively: $\\rho > 0$"}, "answer": "a", "explanation": "Alone their correlation is {correlation rain sprinkler}. Given the grass it is **{correlation rain sprinkler \"wet grass\"}**.\n\nOne cause explains the other away.", "further": "Click wet grass to release it.", "page": "paths", "nodes": [{"name": "rain", "noise_variance": 1.0, "position": [0.0, 0.0], "roles": ["exposure"]}, {"name": "sprinkler", "noise_variance": 1.0, "position": [1.0, 0.0]}, {"name": "wet grass", "noise_variance": 1.0, "position": [0.5, 1.0]}], "edges": [["rain", "wet grass", 2.0], ["sprinkler", "wet grass", 2.0]], "n": 500, "settings": {"paths.first": 0, "paths.given": [2], "paths.second": 1}}','2026-12-31T07:56:59+00:00','revealed',1);
INSERT INTO "rounds" VALUES(2,'ae01cd7e260da26f',1,'43e03c2654c2da844f47ed117dfecef56067e3d970875b969844addac6c98c6b','{"id": "harvest", "title": "What drives the harvest?", "exercise": "find-graph", "explanation": "Soil comes first, as any farmer knows.", "seed": 3141592653, "n": 2000, "experiments": 1, "nodes": ["soil", "roots", "crop", "weather"], "edges": [["soil", "roots", 0.8713], ["roots", "crop", 0.7359], ["weather", "crop", -0.9127]]}','2026-12-31T07:56:59+00:00','open',0);
CREATE TABLE votes (round INTEGER, voter TEXT, answer TEXT NOT NULL, evidence TEXT NOT NULL DEFAULT '', PRIMARY KEY (round, voter))
    WITHOUT ROWID;
INSERT INTO "votes" VALUES(1,'71a05acfaa661a79fb0e827fbc6dff19','a','');
INSERT INTO "votes" VALUES(1,'b885c2307931be31dc8a23fb10c71cd2','b','');
INSERT INTO "votes" VALUES(2,'b7e42b17697ae8dda61b2eddb754ec24','1>0 1>2 3>0','');
INSERT INTO "votes" VALUES(2,'f28da673265bcd3f5d8b75b06b3661d7','1>0 1>2 3>0','2');
CREATE INDEX votes_by_voter ON votes (voter);
COMMIT;
PRAGMA application_id = 1684105078;
PRAGMA user_version = 2;

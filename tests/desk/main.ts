// Every test, in one browser. They run one at a time, since some pause a crate or stop a worker.
import './session.test.ts';
import './player.test.ts';
import './queue.test.ts';
import './economy.test.ts';
import './everywhere.test.ts';
import './outage.test.ts';

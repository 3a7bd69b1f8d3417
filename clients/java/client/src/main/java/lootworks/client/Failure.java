package lootworks.client;

/** The codes of the replies that the client makes itself. */
public enum Failure {
    /** It breaks one of the protocol's limits. */
    MALFORMED(Reply.Outcome.NOT_SENT),
    /** Too many commands wait for the cluster. */
    QUEUE_FULL(Reply.Outcome.NOT_SENT),
    /** The cluster has no topics for the worker. The client looks again every few seconds. */
    NO_WORKER(Reply.Outcome.NOT_SENT),
    /** Another command with this request id still waits for its answer. */
    ID_IN_USE(Reply.Outcome.NOT_SENT),
    /** The player is not here, or no longer had the stake. */
    STAKE_NOT_TAKEN(Reply.Outcome.NOT_SENT),
    /** The client is closed. */
    CLOSED(Reply.Outcome.NOT_SENT),
    /** A query got no answer in time. */
    TIMED_OUT(Reply.Outcome.UNKNOWN),
    /** The stake may have been taken and was not saved here. The player's next join settles it. */
    STAKE_SAVE_UNKNOWN(Reply.Outcome.UNKNOWN),
    /** The client closed first. The next run sends a request on from the journal. */
    STOPPED(Reply.Outcome.UNKNOWN);

    final Reply.Outcome outcome;

    Failure(Reply.Outcome outcome) {
        this.outcome = outcome;
    }
}

package lootworks.client;

/** One save of one player, from the tick that captured the data. */
@FunctionalInterface
public interface Save {
    /** Says, from any thread, that the data is durable. After a save that failed, say nothing. */
    void done();
}

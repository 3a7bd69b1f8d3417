package lootworks.minestom;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;

/** Starts a server from the command line. */
public final class Main {
    /** Makes a server, which has not yet begun to listen. */
    interface Builder {
        Server build(Settings settings) throws IOException;
    }

    private Main() {}

    public static void main(String[] arguments) {
        run(arguments, settings -> new Server(settings, new FolderStore(settings.players())));
    }

    /** Ends the process: with 2 after a wrong command line, and with 1 if the server failed. */
    static void run(String[] arguments, Builder builder) {
        Settings settings;
        try {
            settings = Settings.parse(arguments);
        } catch (IllegalArgumentException wrong) {
            System.err.println("error: " + wrong.getMessage() + "\n" + Settings.USAGE);
            System.exit(2);
            return;
        }
        Semaphore stopped = new Semaphore(0);
        int status = 1;
        try {
            Server server = builder.build(settings);
            Runnable stopAndWait =
                    () -> {
                        server.loop().stop();
                        stopped.acquireUninterruptibly();
                    };
            Runtime.getRuntime().addShutdownHook(new Thread(stopAndWait));
            server.run();
            status = 0;
        } catch (Exception | Error failure) {
            LoggerFactory.getLogger(Main.class)
                    .error("Server {} has failed.", settings.id(), failure);
        }
        stopped.release();
        System.exit(status);
    }
}

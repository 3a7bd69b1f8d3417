import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How the benchmark drives a Java program. Each line of input is a job and its NAME=VALUE
 * options, with tabs between them. It is answered by one line of JSON. Any failure ends the program.
 */
final class Console {
    record Job(String name, Map<String, String> options) {
        String text(String option) {
            String value = options.get(option);
            if (value == null) {
                throw new IllegalArgumentException(name + " needs " + option + "=VALUE");
            }
            return value;
        }

        int number(String option) {
            return Integer.parseInt(text(option));
        }
    }

    interface Handler {
        Map<String, Number> run(Job job) throws Exception;
    }

    private Console() {}

    static void serve(Handler handler) {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                System.out.println(handler.run(parse(line)).entrySet().stream()
                        .map(figure -> "\"" + figure.getKey() + "\":" + figure.getValue())
                        .collect(Collectors.joining(",", "{", "}")));
            }
        } catch (Exception failure) {
            die(failure);
        }
    }

    static void die(Throwable failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    private static Job parse(String line) {
        String[] words = line.split("\t");
        Map<String, String> options = new HashMap<>();
        for (int i = 1; i < words.length; i++) {
            String[] pair = words[i].split("=", 2);
            options.put(pair[0], pair[1]);
        }
        return new Job(words[0], options);
    }
}

import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.apache.kafka.tools.AclCommand;

/** kafka-acls.sh for each line of tab-separated arguments, without starting a JVM for each. */
class Acls {
    public static void main(String[] unused) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            AclCommand.main(line.split("\t"));
        }
    }
}

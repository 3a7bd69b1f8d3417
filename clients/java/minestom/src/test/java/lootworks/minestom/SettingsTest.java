package lootworks.minestom;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void aServerListensOnLoopbackAndHasNoStaff() {
        Settings settings =
                Settings.parse("--id b --servers a=25565,b=25566 --dir x".split(" ", -1));
        assertEquals("/127.0.0.1:25566", settings.address(settings.id()).toString());
        assertFalse(settings.everyoneIsStaff());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--id a --servers a=1 | --dir is missing.",
                "--id a --servers a=1 --dir | --dir needs a value.",
                "--id c --servers a=1 --dir x | --servers has no port for 'c'.",
                "--id a --servers a=70000 --dir x | There is no port 70000.",
                "--id a --servers a=1 --dir x --staff all | --staff is everyone or nobody.",
                "--id a --servers a=1 --dir x --bind y | There is no flag '--bind'.",
            })
    void aWrongCommandLineIsExplained(String line, String message) {
        assertEquals(
                message,
                assertThrows(
                                IllegalArgumentException.class,
                                () -> Settings.parse(line.split(" ", -1)))
                        .getMessage());
    }
}

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>lootworks</groupId>
  <artifactId>lootworks-java</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>protocol</module>
    <module>client</module>
    <module>shaded</module>
    <module>example</module>
    <module>plugin</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <repository.root>${maven.multiModuleProjectDirectory}/../..</repository.root>
    <adventure.version>4.26.1</adventure.version>
    <junit.version>5.14.4</junit.version>
    <kafka.version>4.1.2</kafka.version>
    <protobuf.version>4.33.5</protobuf.version>
    <slf4j.version>2.0.17</slf4j.version>
    <!-- The tests cause many warnings on purpose. They go to target/*-reports. -->
    <maven.test.redirectTestOutputToFile>true</maven.test.redirectTestOutputToFile>
    <!-- Tests named *IT need the C binaries and a cluster, which '.ci/run java' provides. -->
    <skipITs>true</skipITs>
    <argLine>-Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1
      -Dorg.slf4j.simpleLogger.defaultLogLevel=warn</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <failIfNoTests>true</failIfNoTests>
            <systemPropertyVariables>
              <repository.root>${repository.root}</repository.root>
            </systemPropertyVariables>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>integration-test</goal>
                <goal>verify</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <java>
              <googleJavaFormat>
                <version>1.28.0</version>
                <style>AOSP</style>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The Minestom server, which needs Java 25. deploy/play builds it. -->
    <profile>
      <id>minestom</id>
      <modules>
        <module>minestom</module>
      </modules>
    </profile>
    <!-- The jar for Paper and Folia. It needs Java 25, and libraries that Maven Central lacks. -->
    <profile>
      <id>paper</id>
      <modules>
        <module>paper</module>
      </modules>
    </profile>
    <!-- Fails on a compiler warning, a finding of Error Prone, or a file that is not formatted. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <arg>-Werror</arg>
                <arg>-Xlint:all,-processing,-classfile</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <!-- The client's futures never fail, so one that is ignored hides no exception. -->
                <arg>-Xplugin:ErrorProne -Xep:FutureReturnValueIgnored:OFF</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

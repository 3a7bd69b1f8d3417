<?xml version="1.0" encoding="UTF-8"?>
<!-- The jar for plugins: Kafka and Protobuf are relocated, so they cannot clash with a server's. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>lootworks</groupId>
    <artifactId>lootworks-java</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>lootworks-client-shaded</artifactId>

  <dependencies>
    <dependency>
      <groupId>lootworks</groupId>
      <artifactId>lootworks-client</artifactId>
      <version>${project.version}</version>
      <!-- So that a module of this build sees only the relocated classes, as a plugin does. -->
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the shaded jar. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>lootworks:*</include>
                  <include>com.google.protobuf:protobuf-java</include>
                  <include>org.apache.kafka:kafka-clients</include>
                  <include>com.fasterxml.jackson.core:*</include>
                  <include>*:lz4-java</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>org.apache.kafka</pattern>
                  <shadedPattern>lootworks.shaded.kafka</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.protobuf</pattern>
                  <shadedPattern>lootworks.shaded.protobuf</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>lootworks.shaded.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.jpountz</pattern>
                  <shadedPattern>lootworks.shaded.lz4</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>**/*.proto</exclude>
                    <exclude>common/message/**</exclude>
                    <!-- Native code cannot be relocated, so LZ4 runs as plain Java. -->
                    <exclude>net/jpountz/util/*/**/*lz4-java.*</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

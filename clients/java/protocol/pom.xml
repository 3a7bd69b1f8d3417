<?xml version="1.0" encoding="UTF-8"?>
<!-- The messages of proto/, as protoc generates them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>lootworks</groupId>
    <artifactId>lootworks-java</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>lootworks-protocol</artifactId>

  <dependencies>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>${protobuf.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <version>3.10.3</version>
        <configuration>
          <protocVersion>${protobuf.version}</protocVersion>
          <sourceDirectories>
            <sourceDirectory>${repository.root}/proto</sourceDirectory>
          </sourceDirectories>
          <!-- Stored rows are the workers' own business. -->
          <excludes>
            <exclude>**/*_state.proto</exclude>
          </excludes>
          <embedSourcesInClassOutputs>false</embedSourcesInClassOutputs>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Generated code is not linted. -->
          <compilerArgs combine.self="override"/>
          <annotationProcessorPaths combine.self="override"/>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
